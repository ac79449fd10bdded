// Performs a script while a source plays: it holds the buttons, listens to what is printed, and says which frames are
// the script's pictures. glow64_source_play calls it.
//
// Time passes only in the steps that wait. A picture is the frame that is on screen when its step is reached, so adding
// one to a script moves nothing else.
// A printed line belongs to the next frame that is shown.
#pragma once

#include "io/text.h"
#include "script/matcher.h"
#include "script/script.h"

// A game asks for a picture by printing this, a name and a newline.
#define GLOW64_PICTURE_REQUEST "glow64: picture "

typedef enum { GLOW64_BY_SCRIPT, GLOW64_BY_GAME } glow64_requester;

typedef struct {
    // The caller sets these.
    const glow64_script *script; // may be NULL
    const char *fail_on;         // if not NULL, printing this fails the script
    bool game_pictures;          // whether to heed the game's requests
    void *user;
    // May be NULL. Its failure stops the script.
    bool (*picture)(void *user, const char *name, glow64_requester requester, const glow64_frame *frame,
                    glow64_error *error);
    // May be NULL. Gets the frame at which a wait has run out of patience.
    void (*stuck)(void *user, const glow64_frame *frame);

    double budget_ms; // 0 is none; a budget step replaces it

    double frame_budget_ms; // as it was while the latest frame was made
    glow64_error failure;   // empty unless the script has failed
    glow64_error error;     // empty unless `picture` has

    struct glow64_director_state {
        size_t step;
        uint32_t waited; // frames, in this step
        uint32_t shown;
        bool has_printed;
        bool is_picture; // the latest frame
        glow64_controller held[GLOW64_PORTS];
        // Listening runs ahead of the steps, as a line may come before the step that waits for it.
        size_t listening_for;
        size_t lines_heard, lines_on_screen, lines_passed;
        glow64_matcher wanted, forbidden, request;
        bool reading_name;
        char name[GLOW64_MAX_NAME + 1];
        glow64_strings requested; // the names that the game has given the next frame
    } state;
} glow64_director;

void glow64_director_start(glow64_director *self);
void glow64_director_show(glow64_director *self, const glow64_frame *frame);
void glow64_director_print(glow64_director *self, const char *text, size_t length);

typedef enum { GLOW64_STOPPED, GLOW64_ENDED, GLOW64_EXITED } glow64_playback_end;

// Call it after every start. If the source has ended before the script, that is the script's failure.
void glow64_director_finish(glow64_director *self, glow64_playback_end end);

// Whether it has a failure or an error.
bool glow64_director_is_interrupted(const glow64_director *self);
// Whether it is interrupted, or has no step left and no picture to wait for.
bool glow64_director_is_done(const glow64_director *self);

// Whether the next frame will go to `picture` or `stuck`.
bool glow64_director_looks_at_next(const glow64_director *self);
