#include "inspect/record/recorder.h"

#include "hazards/reach.h"
#include "hazards/source_lines.h"
#include "hazards/watch.h"
#include "inspect/record/cpu_changes.h"
#include "inspect/record/describe.h"
#include "inspect/record/rsp_pass.h"
#include "rdp/commands/needs.h"
#include "rdp/commands/timing.h"

#include <glow64/vi.h>

#include <stdlib.h>

struct recorder {
    frame_record record;
    frame_survey survey;
    const glow64_source *source;
    const glow64_rdram *rdram;
    glow64_watch *watch;
    rsp_pass pass;
    call_stacks stacks;
    uint32_t stack;                           // the latest
    double stack_rsp_ms[MAX_CALL_STACKS + 1]; // by number
    rdp_state draw_state;                     // of the draw being traced
    uint64_t events;
    bool tracing; // the latest event is a draw of the frame
    bool work_ended, shown, overflowed;
};

recorder *recorder_create(const glow64_source *source, const frame_survey *survey, record_purpose purpose) {
    recorder *self = glow64_allocated(calloc(1, sizeof *self));
    record_init(&self->record, purpose);
    self->record.index = survey->index;
    self->record.audit = survey->result;
    self->survey = *survey;
    self->source = source;
    self->watch = glow64_watch_create(source, &self->record.findings);
    glow64_framebuffer screen = survey->screen;
    screen.height = screen.width ? rows_in_memory(screen.address, screen.stride, screen.height) : 0;
    screen.width = screen.height ? min32(screen.width, screen.stride / screen.bytes_per_pixel) : 0;
    record_add_surface(&self->record, screen, false);
    return self;
}

void recorder_destroy(recorder *self) {
    if (self->watch) glow64_watch_finish(self->watch, GLOW64_SEVERITY_ERROR);
    rsp_pass_end(&self->pass, &self->record);
    record_free(&self->record);
    call_stacks_free(&self->stacks);
    free(self);
}

// ---- Surfaces ----

// The depth image at this address becomes a surface when the frame first touches it.
static int depth_surface(recorder *self, uint32_t address) {
    const glow64_framebuffer *image = survey_depth_image_at(&self->survey, address);
    if (!image) return NO_SURFACE;
    int known = record_surface_at(&self->record, address);
    if (known == NO_SURFACE) return record_add_surface(&self->record, *image, true);
    return self->record.surfaces[known].format == PIXELS_DEPTH ? known : NO_SURFACE;
}

// The RDP knows no image's height, so the scissor stands for it. An image inside a known one is a part of that.
static int target_surface(recorder *self, const rdp_state *state) {
    const rdp_image *image = &state->color_image;
    unsigned pixel_bytes = pixel_bytes_of(state), stride = image->width * pixel_bytes;
    uint16_t height = rows_in_memory(image->address, stride, scissored_height(state));
    if (height == 0) return NO_SURFACE;
    if (pixel_bytes == 2) depth_surface(self, image->address);
    for (int i = 0; i < self->record.surface_count; i++) {
        glow64_framebuffer *known = &self->record.surfaces[i].layout;
        bool is_same = holds(known, image->address) || (i == SCREEN && shows_image(known, image->address));
        if (known->stride != stride || known->bytes_per_pixel != pixel_bytes || !is_same) continue;
        if (i != SCREEN && known->address == image->address) known->height = max32(known->height, height);
        return i;
    }
    return record_add_surface(&self->record,
                              (glow64_framebuffer){image->address, stride, image->width, height, pixel_bytes}, false);
}

static void keep_pixels(recorder *self, int index) {
    record_surface *surface = &self->record.surfaces[index];
    size_t size = (size_t)surface->layout.stride * surface->layout.height, first = surface->layout.address / 2;
    surface->pixels = glow64_allocated(malloc(size + 1));
    glow64_rdram_read(self->rdram, surface->layout.address, surface->pixels, size);
    surface->hidden = glow64_allocated(calloc(size / 2 + 1, 1));
    for (size_t word = 0; word < size / 2 && first + word < self->rdram->size / 2; word++)
        surface->hidden[word] = self->rdram->hidden[first + word];
}

// A ROM may draw the next frame on the same surfaces before it shows this one.
static void end_work(recorder *self) {
    if (self->work_ended) return;
    self->work_ended = true;
    rsp_pass_end(&self->pass, &self->record);
    for (int i = SCREEN + 1; i < self->record.surface_count; i++) keep_pixels(self, i);
}

// ---- Events ----

// Counts an event, and returns whether it is to be recorded.
static bool next_event(recorder *self) {
    uint64_t event = self->events++;
    self->tracing = false;
    if (event >= self->record.audit.end_event) end_work(self);
    if (self->work_ended || event < self->record.audit.first_event) return false;
    self->overflowed |= self->record.action_count >= RECORD_MAX_ACTIONS;
    return !self->overflowed;
}

static void describe_draw(recorder *self, action *draw, const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    bool two_cycles = modes->cycle_type == CYCLE_TWO;
    draw->kind = ACTION_DRAW;
    draw->surface = target_surface(self, state);
    draw->depth_surface = uses_depth(modes) ? depth_surface(self, state->depth_address) : NO_SURFACE;
    if (draw->surface != NO_SURFACE && draw->depth_surface != NO_SURFACE)
        self->record.surfaces[draw->surface].depth_surface = draw->depth_surface;
    if (!uses_combiner(modes)) return;
    mode_usage usage = mode_usage_of(state);
    draw->needs = usage.computed;
    draw->normalizes = !modes->force_blend;
    draw->dithers = modes->rgb_dither != RGB_DITHER_NONE;
    if (two_cycles && (modes->alpha_test || glow64_rdp_takes_combined(&state->combiner[1])))
        draw->formulas[FORMULA_FIRST_COMBINER] = describe_combiner(state, 0);
    draw->formulas[FORMULA_COMBINER] = describe_combiner(state, 1);
    if (usage.first_blend) draw->formulas[FORMULA_FIRST_BLENDER] = describe_blender(state, 0);
    draw->formulas[FORMULA_BLENDER] = describe_blender(state, two_cycles);
}

static void on_command(void *user, const glow64_rdp_command *command) {
    recorder *self = user;
    uint64_t findings = glow64_watch_take_recent(self->watch), word = command->words[0];
    if (!next_event(self)) return;

    if (command->is_primitive) rsp_pass_end(&self->pass, &self->record);
    self->record.frame_findings |= findings;
    action *added = record_add_action(
        &self->record, (action){.name = glow64_rdp_command_name(word),
                                .text = describe_command(command->state, command->words),
                                .word = word,
                                .stack = self->stack,
                                .findings = findings,
                                .surface = NO_SURFACE,
                                .ms = glow64_rdp_command_cycles(command->state, word) / RCP_CYCLES_PER_MS});
    self->record.audit.rdp_ms += added->ms;
    self->tracing = command->is_primitive;
    if (!self->tracing) return;
    self->draw_state = *command->state;
    describe_draw(self, added, command->state);
}

static bool is_tracing(void *user) { return ((recorder *)user)->tracing; }

static void on_pixel(void *user, const glow64_rdp_pixel *pixel) {
    record_add_drawn(&((recorder *)user)->record, pixel);
}

static void on_drawn(void *user, const glow64_rdp_work *work) {
    recorder *self = user;
    action *draw = &self->record.actions[self->record.action_count - 1];
    double ms = glow64_rdp_primitive_cycles(&self->draw_state, work) / RCP_CYCLES_PER_MS;
    draw->pixels = work->pixels;
    draw->ms += ms;
    self->record.audit.rdp_ms += ms;
    self->record.audit.extrapolated |= self->draw_state.color_image.size == SIZE_32;
}

static void on_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    recorder *self = user;
    if (!next_event(self)) return;
    if (to_rdram) depth_surface(self, address);
    rsp_pass_add(&self->pass, &self->record, self->rdram,
                 (transfer){.address = address, .size = size, .to_rdram = to_rdram, .stack = self->stack});
    if (self->events == self->record.audit.end_event) end_work(self);
}

static void on_caller(void *user, const void *const *return_addresses, size_t count) {
    recorder *self = user;
    glow64_watch_caller(self->watch, return_addresses, count);
    glow64_call_stack stack = call_stack_of(return_addresses, count);
    bool in_frame = self->events >= self->record.audit.first_event && self->events < self->record.audit.end_event;
    self->stack = in_frame ? call_stacks_add(&self->stacks, &stack) : 0;
}

static void on_rsp_worked(void *user, uint64_t cycles) {
    recorder *self = user;
    self->stack_rsp_ms[self->stack] += (double)cycles / RCP_CYCLES_PER_MS;
}

static void on_hazard(void *user, const glow64_hazard *hazard) {
    recorder *self = user;
    glow64_watch_hazard(self->watch, hazard);
    self->record.frame_findings |= glow64_watch_take_recent(self->watch);
}

static void on_start(void *user, const glow64_rdram *rdram) { ((recorder *)user)->rdram = rdram; }

// The survey has printed it already.
static bool ignore_text(void *user, const char *text, size_t length) {
    (void)user, (void)text, (void)length;
    return true;
}

static bool looks_at(void *user, uint32_t index) {
    return index >= glow64_callers_for_frame(((recorder *)user)->record.index);
}

static bool on_show(void *user, const glow64_frame *frame) {
    recorder *self = user;
    frame_record *record = &self->record;
    if (!glow64_watch_show(self->watch, frame, frame->index == record->index)) return false;
    if (frame->index < record->index) return true;
    end_work(self);
    keep_pixels(self, SCREEN);
    add_cpu_changes(record);
    record->times = frame->times;
    record->field_rate = glow64_vi_height(frame->video) == GLOW64_TV_HEIGHT_PAL ? 50 : 60;
    if (record->purpose.keep == KEEP_FOR_PAGE) glow64_image_from_frame(&record->television, frame, GLOW64_VIEW_TV);
    self->shown = true;
    return false;
}

glow64_playback recorder_playback(recorder *self) {
    glow64_rdp_observer tracer = {
        .user = self, .follow = on_command, .watching = is_tracing, .pixel = on_pixel, .drawn = on_drawn};
    return (glow64_playback){
        .rdp = glow64_watch_observer(self->watch, tracer),
        .user = self,
        .start = on_start,
        .show = on_show,
        .looks_at = looks_at,
        .print = ignore_text,
        .hazard = on_hazard,
        .caller = on_caller,
        .callers_from_frame = glow64_callers_for_frame(self->record.index),
        .rsp_dma = on_dma,
        .rsp_worked = on_rsp_worked,
    };
}

// ---- Source lines ----

// Returns the line's number.
static uint32_t add_line(frame_record *record, const char *text) {
    if (!*text) return 0;
    for (uint32_t i = 0; i < record->line_count; i++)
        if (strcmp(record->lines[i].text, text) == 0) return i + 1;
    record->lines = glow64_grow(record->lines, record->line_count, sizeof *record->lines);
    record->lines[record->line_count] = (source_line){.text = glow64_format("%s", text)};
    return ++record->line_count;
}

static void add_lines(recorder *self) {
    frame_record *record = &self->record;
    glow64_strings texts = find_source_lines(self->source, record->index, &self->stacks);
    struct {
        uint32_t line;
        uint64_t rsp_pixels;
    } *stacks = glow64_allocated(calloc(texts.count + 1, sizeof *stacks)); // by number
    for (size_t number = 1; number <= texts.count; number++) {
        uint32_t line = stacks[number].line = add_line(record, texts.items[number - 1]);
        if (line) record->lines[line - 1].rsp_ms += self->stack_rsp_ms[number];
    }
    for (uint32_t i = 0; i < record->action_count; i++) {
        action *next = &record->actions[i];
        next->line = stacks[next->stack].line;
        if (next->kind == ACTION_RSP) stacks[next->stack].rsp_pixels += next->pixels;
    }
    // The RSP's time is known by call stack, and the jobs of one share it by their pixels.
    for (uint32_t i = 0; i < record->action_count; i++) {
        action *next = &record->actions[i];
        if (next->kind == ACTION_RSP && next->stack && next->pixels)
            next->ms = self->stack_rsp_ms[next->stack] * next->pixels / (double)stacks[next->stack].rsp_pixels;
    }
    free(stacks);
    glow64_strings_free(&texts);
}

frame_record *recorder_result(recorder *self, glow64_error *error) {
    frame_record *record = &self->record;
    glow64_watch_finish(self->watch, GLOW64_SEVERITY_NOTE);
    self->watch = NULL;
    bool whole =
        glow64_findings_allow_playing(&record->findings, error) &&
        (!self->overflowed || glow64_fail(error, "frame %u has more than %d commands, the most that can be inspected",
                                          record->index, RECORD_MAX_ACTIONS)) &&
        (self->shown || glow64_fail(error, "frame %u was not shown when the source was played again", record->index));
    if (!whole) return NULL;
    for (size_t i = 0; i < record->findings.count; i++)
        record->frame_findings |= (uint64_t)record->findings.items[i].fails << i;
    add_lines(self);
    store_finish(record->steps);
    return record;
}
