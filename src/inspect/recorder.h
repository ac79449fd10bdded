// Records one frame of a source, by playing it twice. The first playback, at full speed, finds which of its events
// make the frame. The second traces those alone. Every source is deterministic, so the two see the same events.
//
//   frame_survey survey = {.index = 59};
//   play(survey_playback(&survey));
//   survey_end(&survey);
//   recorder *tape = recorder_create(&survey, focus);
//   play(recorder_playback(tape));
//   frame_record *record = recorder_result(tape, &error);
#pragma once

#include "inspect/record.h"
#include "play/source.h"

// Plain data, but for `audit`, which lives only during the playback.
typedef struct {
    uint32_t index;
    uint32_t frames_seen;
    frame_audit result;
    glow64_framebuffer screen;
    audit *audit;
} frame_survey;

// Ends at the frame. Call survey_end afterwards. If the source ends sooner, the survey is of its last frame.
glow64_playback survey_playback(frame_survey *survey);
void survey_end(frame_survey *survey);

typedef struct recorder recorder;

// `focus` is the pixel whose history matters most, should there be no room for all.
recorder *recorder_create(const glow64_source *source, const frame_survey *survey, pixel_choice focus);
void recorder_destroy(recorder *self);
glow64_playback recorder_playback(recorder *self);

// The record belongs to the recorder. Fails if the frame has too many commands, or was not shown this time.
frame_record *recorder_result(recorder *self, glow64_error *error);
