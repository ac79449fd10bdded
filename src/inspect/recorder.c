#include "inspect/recorder.h"

#include "hazards/source_lines.h"
#include "hazards/watch.h"
#include "inspect/cpu_changes.h"
#include "inspect/describe.h"
#include "inspect/rsp_pass.h"
#include "rdp/commands/timing.h"

#include <stdlib.h>

// ---- The first playback ----

static void survey_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    audit_rsp_dma(((frame_survey *)user)->audit, address, size, to_rdram);
}

static bool survey_show(void *user, const glow64_frame *frame) {
    frame_survey *survey = user;
    if (frame->index > survey->index) return false;
    survey->result = audit_end_frame(survey->audit, frame);
    survey->screen = frame->framebuffer;
    survey->frames_seen = frame->index + 1;
    return frame->index < survey->index;
}

glow64_playback survey_playback(frame_survey *survey) {
    survey->audit = glow64_allocated(audit_create(false));
    return (glow64_playback){
        .rdp = audit_observer(survey->audit), .user = survey, .show = survey_show, .rsp_dma = survey_dma};
}

void survey_end(frame_survey *survey) {
    audit_destroy(survey->audit);
    survey->audit = NULL;
}

// ---- The second ----

struct recorder {
    frame_record record;
    pixel_choice focus;
    const glow64_rdram *rdram;
    const glow64_source *source;
    glow64_watch *watch;
    const rdp_state *state;
    rsp_pass pass;
    call_stacks stacks;
    uint32_t stack; // the latest
    uint64_t events;
    bool tracing; // the latest event is a draw of the frame
    bool work_ended, shown, overflowed;
};

static int add_surface(recorder *self, glow64_framebuffer layout) {
    frame_record *record = &self->record;
    if (record->surface_count == RECORD_MAX_SURFACES) return NO_SURFACE;
    int index = record->surface_count++;
    record->surfaces[index].layout = layout;
    // A smaller layer covers the screen all the same, and may have a few columns to spare.
    uint32_t scale = (record->surfaces[SCREEN].layout.width + layout.width / 2) / max32(layout.width, 1);
    record->surfaces[index].focus_row = self->focus.at.y / (index == self->focus.surface ? 1 : max32(scale, 1));
    return index;
}

// The rows of an image at `address` that lie within memory.
static uint16_t rows_in_memory(uint32_t address, uint32_t stride, uint32_t rows) {
    return address < GLOW64_RDRAM_8MIB && stride ? min32(rows, (GLOW64_RDRAM_8MIB - address) / stride) : 0;
}

recorder *recorder_create(const glow64_source *source, const frame_survey *survey, pixel_choice focus) {
    recorder *self = glow64_allocated(calloc(1, sizeof *self));
    record_init(&self->record);
    self->record.index = survey->index;
    self->record.audit = survey->result;
    self->focus = focus;
    self->source = source;
    self->watch = glow64_watch_create(source, &self->record.findings);
    glow64_framebuffer screen = survey->screen;
    screen.height = screen.width ? rows_in_memory(screen.address, screen.stride, screen.height) : 0;
    screen.width = screen.height ? min32(screen.width, screen.stride / screen.bytes_per_pixel) : 0;
    add_surface(self, screen);
    return self;
}

void recorder_destroy(recorder *self) {
    rsp_pass_end(&self->pass, &self->record);
    record_free(&self->record);
    if (self->watch) glow64_watch_finish(self->watch, GLOW64_SEVERITY_ERROR);
    call_stacks_free(&self->stacks);
    free(self);
}

// The RDP knows no image's height, so the scissor stands for it. An image inside a known one is a part of that.
static int target_surface(recorder *self) {
    const rdp_image *image = &self->state->color_image;
    unsigned pixel_bytes = pixel_bytes_of(self->state), stride = image->width * pixel_bytes;
    uint16_t height = rows_in_memory(image->address, stride, scissored_height(self->state));
    if (height == 0) return NO_SURFACE;
    for (int i = 0; i < self->record.surface_count; i++) {
        glow64_framebuffer *known = &self->record.surfaces[i].layout;
        if (known->stride != stride || known->bytes_per_pixel != pixel_bytes || !holds(known, image->address)) continue;
        if (i != SCREEN && known->address == image->address) known->height = max32(known->height, height);
        return i;
    }
    return add_surface(self, (glow64_framebuffer){image->address, stride, image->width, height, pixel_bytes});
}

static void keep_pixels(recorder *self, int index) {
    record_surface *surface = &self->record.surfaces[index];
    size_t size = surface->layout.stride * surface->layout.height;
    surface->pixels = glow64_allocated(malloc(size + 1));
    glow64_rdram_read(self->rdram, surface->layout.address, surface->pixels, size);
}

// A ROM may draw the next frame on the same surfaces before it shows this one.
static void end_work(recorder *self) {
    if (self->work_ended) return;
    self->work_ended = true;
    rsp_pass_end(&self->pass, &self->record);
    for (int i = SCREEN + 1; i < self->record.surface_count; i++) keep_pixels(self, i);
}

// Counts an event, and returns whether it is to be recorded.
static bool next_event(recorder *self) {
    uint64_t event = self->events++;
    self->tracing = false;
    if (event >= self->record.audit.end_event) end_work(self);
    if (self->work_ended || event < self->record.audit.first_event) return false;
    self->overflowed |= self->record.action_count >= RECORD_MAX_ACTIONS;
    return !self->overflowed;
}

static void describe_draw(recorder *self, action *draw) {
    const rdp_state *state = self->state;
    draw->kind = ACTION_DRAW;
    draw->surface = target_surface(self);
    draw->stack = self->stack;
    draw->usage = mode_usage_of(state);
    draw->normalizes = !state->modes.force_blend;
    if (state->modes.cycle_type > CYCLE_TWO) return;
    draw->dithers = state->modes.rgb_dither != RGB_DITHER_NONE;
    int depth = record_surface_at(&self->record, state->depth_address);
    if ((state->modes.depth_test || state->modes.depth_write) && depth > SCREEN && depth != draw->surface)
        self->record.surfaces[depth].is_depth = true;
    draw->combiner = describe_combiner(state);
    if (draw->usage.first_blend) draw->blender[0] = describe_blender(state, 0);
    draw->blender[1] = describe_blender(state, state->modes.cycle_type == CYCLE_TWO);
}

static void on_command(void *user, const glow64_rdp_command *command) {
    recorder *self = user;
    const uint64_t *words = command->words;
    self->state = command->state;
    uint64_t findings = glow64_watch_take_recent(self->watch);
    if (!next_event(self)) return;

    bool draws = rdp_is_primitive(rdp_opcode_of(words[0]));
    if (draws) rsp_pass_end(&self->pass, &self->record);
    action *added =
        record_add_action(&self->record, (action){.name = glow64_rdp_command_name(words[0]),
                                                  .text = describe_command(self->state, words),
                                                  .word = words[0],
                                                  .findings = findings,
                                                  .surface = NO_SURFACE,
                                                  .cycles = glow64_rdp_command_cycles(self->state, words[0])});
    if (draws) describe_draw(self, added);
    self->tracing = draws;
}

static bool is_tracing(void *user) { return ((recorder *)user)->tracing; }

static void on_pixel(void *user, const glow64_rdp_pixel *pixel) {
    record_add_drawn(&((recorder *)user)->record, pixel);
}

static void on_drawn(void *user, const glow64_rdp_work *work) {
    recorder *self = user;
    action *draw = &self->record.actions[self->record.action_count - 1];
    draw->pixels = work->pixels;
    draw->cycles += glow64_rdp_primitive_cycles(self->state, work);
    self->record.audit.extrapolated |= self->state->color_image.size == SIZE_32;
}

static void on_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    recorder *self = user;
    if (!next_event(self)) return;
    rsp_pass_add(&self->pass, &self->record, self->rdram,
                 (transfer){.address = address, .size = size, .to_rdram = to_rdram, .stack = self->stack});
    if (self->events == self->record.audit.end_event) end_work(self);
}

static void on_caller(void *user, const void *const *return_addresses, size_t count) {
    recorder *self = user;
    glow64_watch_caller(self->watch, return_addresses, count);
    glow64_call_stack stack = call_stack_of(return_addresses, count);
    if (self->events >= self->record.audit.first_event) self->stack = call_stacks_add(&self->stacks, &stack);
}

static void on_hazard(void *user, const glow64_hazard *hazard) {
    glow64_watch_hazard(((recorder *)user)->watch, hazard);
}

static void on_start(void *user, const glow64_rdram *rdram) { ((recorder *)user)->rdram = rdram; }

static bool on_show(void *user, const glow64_frame *frame) {
    recorder *self = user;
    frame_record *record = &self->record;
    glow64_watch_show(self->watch, frame, frame->index == record->index);
    if (frame->index < record->index) return true;
    end_work(self);
    keep_pixels(self, SCREEN);
    add_cpu_changes(record);
    for (uint32_t i = 0; i < record->action_count; i++)
        record->audit.rdp_ms += record->actions[i].cycles / RCP_CYCLES_PER_MS;
    record->lines = find_source_lines(self->source, &self->stacks); // while the program is still loaded
    for (action *next = record->actions; next < record->actions + record->action_count; next++) {
        for (size_t i = 0; next->stack && !next->line; i++)
            if (!strcmp(record->lines.items[i], record->lines.items[next->stack - 1]))
                next->line = record->lines.items[i];
        if (next->line && !*next->line) next->line = NULL;
    }
    self->shown = true;
    return false;
}

glow64_playback recorder_playback(recorder *self) {
    return (glow64_playback){
        .rdp = glow64_watch_observer(
            self->watch,
            (glow64_rdp_observer){
                .user = self, .follow = on_command, .watching = is_tracing, .pixel = on_pixel, .drawn = on_drawn}),
        .hazard = on_hazard,
        .print = glow64_ignore_text,
        .callers_from_frame = glow64_callers_for_frame(self->record.index),
        .user = self,
        .start = on_start,
        .show = on_show,
        .caller = on_caller,
        .rsp_dma = on_dma,
    };
}

frame_record *recorder_result(recorder *self, glow64_error *error) {
    glow64_watch_finish(self->watch, GLOW64_SEVERITY_NOTE);
    self->watch = NULL;
    if (!glow64_findings_allow_playing(&self->record.findings, error)) return NULL;
    if (self->overflowed)
        glow64_fail(error, "frame %u has more than %d commands, the most that can be inspected", self->record.index,
                    RECORD_MAX_ACTIONS);
    else if (!self->shown)
        glow64_fail(error, "frame %u was not shown when the source was played again", self->record.index);
    return self->shown && !self->overflowed ? &self->record : NULL;
}
