#include "script/director.h"

#include <string.h>

typedef struct glow64_director_state state;

static const glow64_step *step_at(const glow64_director *self, size_t index) {
    return self->script && index < self->script->count ? &self->script->steps[index] : NULL;
}

// Adds the step's place to the failure's message, and a likely cause.
static void place_failure(glow64_director *self, const glow64_step *step) {
    if (step->kind == GLOW64_STEP_WAIT_FOR_TEXT && !self->state.has_printed)
        glow64_fail(&self->failure, "%s, or anything else: debugf needs debug_init_isviewer()", self->failure.message);
    if (step->line) glow64_fail(&self->failure, "%s:%u: %s", self->script->file, step->line, self->failure.message);
}

bool glow64_director_is_interrupted(const glow64_director *self) {
    return *self->error.message || *self->failure.message;
}

bool glow64_director_is_done(const glow64_director *self) {
    return glow64_director_is_interrupted(self) || (!step_at(self, self->state.step) && !self->state.requested.count);
}

static void listen_from(glow64_director *self, size_t index) {
    while (step_at(self, index) && step_at(self, index)->kind != GLOW64_STEP_WAIT_FOR_TEXT) index++;
    self->state.listening_for = index;
    self->state.wanted = (glow64_matcher){.text = step_at(self, index) ? step_at(self, index)->text : NULL};
}

static void take_picture(glow64_director *self, const char *name, glow64_requester requester,
                         const glow64_frame *frame) {
    self->state.is_picture = true;
    if (self->picture && !glow64_director_is_interrupted(self))
        self->picture(self->user, name, requester, frame, &self->error);
}

static bool is_expectation(const glow64_step *step) {
    return step->kind == GLOW64_STEP_WAIT_FOR_TEXT || step->kind == GLOW64_STEP_WAIT_FOR_EXIT;
}

// A test that only listens needs no screen, so it works on a ROM that shows nothing.
static bool needs_screen(const glow64_step *step) { return step && !is_expectation(step); }

static void release(glow64_controller *held, const glow64_controls *controls) {
    held->buttons &= (uint16_t)~controls->state.buttons;
    if (controls->has_stick) held->stick_x = held->stick_y = 0;
}

static void hold(glow64_controller *held, const glow64_controls *controls) {
    held->buttons |= controls->state.buttons;
    if (!controls->has_stick) return;
    held->stick_x = controls->state.stick_x;
    held->stick_y = controls->state.stick_y;
}

// Returns false if the step has to wait. `frame` is NULL unless one has just been shown.
static bool perform(glow64_director *self, const glow64_step *step, const glow64_frame *frame) {
    state *now = &self->state;
    switch (step->kind) {
    case GLOW64_STEP_WAIT: return now->waited >= step->frames;
    case GLOW64_STEP_WAIT_FOR_TEXT:
        if (now->lines_passed >= (needs_screen(step_at(self, now->step + 1)) ? now->lines_on_screen : now->lines_heard))
            return false;
        now->lines_passed++;
        return true;
    case GLOW64_STEP_WAIT_FOR_EXIT: return false;
    case GLOW64_STEP_HOLD: hold(&now->held[step->controls.port], &step->controls); return true;
    case GLOW64_STEP_RELEASE: release(&now->held[step->controls.port], &step->controls); return true;
    case GLOW64_STEP_PICTURE:
        if (frame) take_picture(self, step->text, GLOW64_BY_SCRIPT, frame);
        return frame != NULL;
    case GLOW64_STEP_BUDGET: self->budget_ms = step->budget_ms; return true;
    }
    return true;
}

static void advance(glow64_director *self, const glow64_frame *frame) {
    state *now = &self->state;
    while (!glow64_director_is_interrupted(self) && step_at(self, now->step) &&
           perform(self, step_at(self, now->step), frame)) {
        now->step++;
        now->waited = 0;
    }
}

void glow64_director_start(glow64_director *self) {
    self->failure = self->error = (glow64_error){0};
    self->state =
        (state){.forbidden.text = self->fail_on, .request.text = self->game_pictures ? GLOW64_PICTURE_REQUEST : NULL};
    listen_from(self, 0);
    advance(self, NULL);
}

// Whether the current step waits for something that has not happened.
static bool is_expecting(const glow64_director *self) {
    const glow64_step *step = step_at(self, self->state.step);
    return step && (step->kind == GLOW64_STEP_WAIT_FOR_EXIT || self->state.listening_for == self->state.step);
}

static void forget_requests(glow64_director *self) {
    glow64_strings_free(&self->state.requested);
    self->state.requested = (glow64_strings){0};
}

void glow64_director_show(glow64_director *self, const glow64_frame *frame) {
    state *now = &self->state;
    self->frame_budget_ms = self->budget_ms;
    now->is_picture = false;
    now->shown++;
    now->waited++;
    now->lines_on_screen = now->lines_heard;
    for (size_t i = 0; i < now->requested.count; i++)
        take_picture(self, now->requested.items[i], GLOW64_BY_GAME, frame);
    forget_requests(self);
    advance(self, frame);

    const glow64_step *step = step_at(self, now->step);
    if (glow64_director_is_interrupted(self) || !is_expecting(self) || now->waited < step->frames) return;
    if (step->kind == GLOW64_STEP_WAIT_FOR_EXIT) {
        glow64_fail(&self->failure, "the game has not exited within %u frames", step->frames);
    } else {
        glow64_fail(&self->failure, "the game has not printed '%s' within %u frames", step->text, step->frames);
    }
    place_failure(self, step);
    if (self->stuck) self->stuck(self->user, frame);
}

static void read_request(glow64_director *self, char next) {
    state *now = &self->state;
    if (!now->reading_name) {
        now->reading_name = glow64_matcher_add(&now->request, next);
        if (now->reading_name) memset(now->name, 0, sizeof now->name);
    } else if (next == '\n' || next == '\r') {
        now->reading_name = false;
        if (step_at(self, now->step)) glow64_strings_add(&now->requested, now->name);
        if (now->requested.count > GLOW64_MAX_PICTURES)
            glow64_fail(&self->failure, "the game asks for more than %d pictures", GLOW64_MAX_PICTURES);
    } else if (strlen(now->name) < GLOW64_MAX_NAME) {
        now->name[strlen(now->name)] = next;
    }
}

void glow64_director_print(glow64_director *self, const char *text, size_t length) {
    state *now = &self->state;
    now->has_printed = true;
    for (size_t i = 0; i < length && !glow64_director_is_interrupted(self); i++) {
        read_request(self, text[i]);
        if (glow64_matcher_add(&now->forbidden, text[i]))
            glow64_fail(&self->failure, "the game printed '%s'", self->fail_on);
        if (!glow64_matcher_add(&now->wanted, text[i])) continue;
        now->lines_heard++;
        listen_from(self, now->listening_for + 1);
    }
    advance(self, NULL);
}

static void explain_early_end(glow64_director *self, const glow64_step *step) {
    if (!is_expecting(self)) {
        glow64_fail(&self->failure,
                    "the game shows no more frames after %u. If it keeps one picture on screen, set 'fields: true'",
                    self->state.shown);
    } else if (step->kind == GLOW64_STEP_WAIT_FOR_EXIT) {
        glow64_fail(&self->failure, "the game has stopped without exiting");
    } else {
        glow64_fail(&self->failure, "the game has ended without printing '%s'", step->text);
    }
    if (step) place_failure(self, step);
}

// A game may give its verdict and end while a press is still being waited out, which is no failure.
static void pass_fulfilled_steps(glow64_director *self, glow64_playback_end end) {
    state *now = &self->state;
    for (size_t i = now->step; step_at(self, i) && step_at(self, i)->kind != GLOW64_STEP_PICTURE; i++) {
        if (!is_expectation(step_at(self, i))) continue;
        bool fulfilled =
            step_at(self, i)->kind == GLOW64_STEP_WAIT_FOR_EXIT ? end == GLOW64_EXITED : i < now->listening_for;
        now->step = i + fulfilled;
        if (!fulfilled) return;
    }
}

void glow64_director_finish(glow64_director *self, glow64_playback_end end) {
    if (end != GLOW64_STOPPED) {
        pass_fulfilled_steps(self, end);
        if (!glow64_director_is_done(self)) explain_early_end(self, step_at(self, self->state.step));
    }
    forget_requests(self);
}

bool glow64_director_looks_at_next(const glow64_director *self) {
    if (self->state.requested.count) return true;
    glow64_director rehearsal = {.script = self->script, .state = self->state};
    glow64_director_show(&rehearsal, &(glow64_frame){0});
    return rehearsal.state.is_picture || *rehearsal.failure.message;
}
