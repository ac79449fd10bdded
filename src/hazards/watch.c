#include "hazards/watch.h"

#include "hazards/reach.h"
#include "hazards/source_lines.h"
#include "process/child.h"
#include "validate/validator.h"

#include <stdlib.h>

enum { STACKS_PER_FINDING = 16 };
_Static_assert(3 * STACKS_PER_FINDING * GLOW64_MAX_FINDINGS <= MAX_CALL_STACKS,
               "every stack gets a number, at each severity");

// The distinct call stacks of a finding, by their numbers in the watch's set.
typedef struct {
    uint32_t numbers[STACKS_PER_FINDING];
    unsigned count;
} finding_stacks;

struct glow64_watch {
    const glow64_source *source;
    glow64_findings *findings;
    glow64_validator validator;
    glow64_rdp_observer next;
    hazard_reach reach;
    finding_set recent;
    uint32_t first_frame, frames_shown;
    bool has_error;

    glow64_call_stack command_stack; // of the RDP command that runs now
    call_stacks stacks;
    finding_stacks stacks_of[GLOW64_MAX_FINDINGS];
};

static void add_stack(glow64_watch *self, glow64_finding *finding, const glow64_call_stack *stack) {
    finding_stacks *known = &self->stacks_of[finding - self->findings->items];
    if (!stack->count || known->count == STACKS_PER_FINDING) return;
    uint32_t number = call_stacks_add(&self->stacks, stack);
    for (unsigned i = 0; i < known->count; i++)
        if (known->numbers[i] == number) return;
    known->numbers[known->count++] = number;
}

// Returns the hazard's finding, or NULL if it is not kept.
static glow64_finding *collect(glow64_watch *self, const glow64_hazard *hazard, const glow64_call_stack *stack) {
    if (self->source->options->allowed >> hazard->kind & 1) return NULL;
    glow64_finding *finding = glow64_findings_add(self->findings, hazard->kind, hazard->severity, hazard->text);
    if (!finding) return NULL;
    if (finding->frames_before == UINT32_MAX) {
        finding->frames_before = finding->failing_frame = self->frames_shown;
        self->stacks_of[finding - self->findings->items].count = 0;
    }
    self->recent |= UINT64_C(1) << (finding - self->findings->items);
    self->has_error |= glow64_finding_is_error(finding);
    finding->fails |= glow64_finding_is_error(finding);
    add_stack(self, finding, stack);
    return finding;
}

static void collect_from_validator(void *user, const glow64_hazard *hazard) {
    glow64_watch *self = user;
    const glow64_finding *finding = collect(self, hazard, &self->command_stack);
    if (finding && hazard->severity == GLOW64_SEVERITY_FAILURE)
        reach_spoil(&self->reach, UINT64_C(1) << (finding - self->findings->items), hazard->size);
}

// Nothing says where wrong data ends up, and it can hang a console too, so these fail whatever is checked.
void glow64_watch_hazard(glow64_watch *self, const glow64_hazard *hazard) {
    glow64_finding *finding = collect(self, hazard, &hazard->stack);
    if (!finding) return;
    finding->fails = hazard->severity != GLOW64_SEVERITY_NOTE;
    if (finding->size) return;
    finding->address = hazard->address;
    finding->size = hazard->size;
}

glow64_watch *glow64_watch_create(const glow64_source *source, glow64_findings *findings) {
    glow64_watch *self = glow64_allocated(calloc(1, sizeof *self));
    self->source = source;
    self->findings = findings;
    self->validator.report = collect_from_validator;
    self->validator.user = self;
    return self;
}

static void on_follow(void *user, const glow64_rdp_command *command) {
    glow64_watch *self = user;
    // A clear wipes out earlier mistakes but not its own, and Set Color Image's mistakes are the old image's.
    bool clears = rdp_opcode_of(command->words[0]) == RDP_FILL_RECTANGLE;
    if (clears) reach_follow(&self->reach, command->state, command->words[0]);
    glow64_validate(&self->validator, command);
    if (!clears) reach_follow(&self->reach, command->state, command->words[0]);
    if (self->next.follow) self->next.follow(self->next.user, command);
}

static void on_command(void *user, const uint64_t *words, size_t count) {
    const glow64_rdp_observer *next = &((glow64_watch *)user)->next;
    next->command(next->user, words, count);
}

static bool on_watching(void *user) {
    const glow64_rdp_observer *next = &((glow64_watch *)user)->next;
    return next->watching(next->user);
}

static void on_pixel(void *user, const glow64_rdp_pixel *pixel) {
    const glow64_rdp_observer *next = &((glow64_watch *)user)->next;
    next->pixel(next->user, pixel);
}

static void on_drawn(void *user, const glow64_rdp_work *work) {
    const glow64_rdp_observer *next = &((glow64_watch *)user)->next;
    next->drawn(next->user, work);
}

glow64_rdp_observer glow64_watch_observer(glow64_watch *self, glow64_rdp_observer next) {
    self->next = next;
    return (glow64_rdp_observer){.user = self,
                                 .follow = on_follow,
                                 .command = next.command ? on_command : NULL,
                                 .watching = next.watching ? on_watching : NULL,
                                 .pixel = next.pixel ? on_pixel : NULL,
                                 .drawn = next.drawn ? on_drawn : NULL};
}

void glow64_watch_caller(glow64_watch *self, const void *const *return_addresses, size_t count) {
    self->command_stack = call_stack_of(return_addresses, count);
}

bool glow64_watch_show(glow64_watch *self, const glow64_frame *frame, bool checked) {
    if (!self->frames_shown) self->first_frame = frame->index;
    self->frames_shown = frame->index + 1;
    finding_set reaching = reach_show(&self->reach, &frame->framebuffer);
    for (; checked && reaching; reaching &= reaching - 1) {
        glow64_finding *finding = &self->findings->items[__builtin_ctzll(reaching)];
        if (!finding->fails) finding->failing_frame = frame->index;
        finding->fails = true;
    }
    return !self->has_error;
}

uint64_t glow64_watch_take_recent(glow64_watch *self) {
    finding_set recent = self->recent;
    self->recent = 0;
    return recent;
}

static bool is_wanted(const glow64_finding *finding, glow64_severity least) {
    return least == GLOW64_SEVERITY_NOTE || (finding->severity >= least && finding->fails);
}

void glow64_watch_finish(glow64_watch *self, glow64_severity least) {
    glow64_strings lines = {0};
    for (size_t i = 0; i < self->findings->count; i++) {
        glow64_finding *finding = &self->findings->items[i];
        if (!self->stacks_of[i].count || !is_wanted(finding, least)) continue;
        if (!lines.count) lines = find_source_lines(self->source, self->first_frame, &self->stacks);
        for (unsigned k = 0; k < self->stacks_of[i].count; k++)
            glow64_finding_add_line(finding, lines.items[self->stacks_of[i].numbers[k] - 1]);
    }
    glow64_strings_free(&lines);
    call_stacks_free(&self->stacks);
    free(self);
}

// ---- The second playback ----

typedef struct {
    const glow64_source *source;
    uint32_t first_frame, earliest, latest; // the last two are the range of `frames_before` that lacks lines
    glow64_findings *found;                 // shared
    size_t from_commands;                   // how many findings the RDP's and the RSP's commands gave
    glow64_watch *watch;
} second_playback;

bool glow64_look_at_nothing(void *user, uint32_t index) {
    (void)user, (void)index;
    return false;
}

static bool locate_show(void *user, const glow64_frame *frame) {
    second_playback *self = user;
    return glow64_watch_show(self->watch, frame, false) && frame->index < self->latest;
}

// The store behind a dirty cache line has only a short stack the first time.
static bool is_from_commands(glow64_hazard_kind kind) {
    return kind >= GLOW64_HAZARD_RDP_HANG || kind == GLOW64_HAZARD_DMA_ALIGNMENT || kind == GLOW64_HAZARD_DIRTY_CACHE;
}

// For a source that only prints.
static bool locate_print(void *user, const char *text, size_t length) {
    (void)text, (void)length;
    const second_playback *self = user;
    return self->watch->frames_shown || self->found->count < self->from_commands;
}

static void locate_caller(void *user, const void *const *return_addresses, size_t count) {
    glow64_watch_caller(((second_playback *)user)->watch, return_addresses, count);
}

static void locate_hazard(void *user, const glow64_hazard *hazard) {
    glow64_watch_hazard(((second_playback *)user)->watch, hazard);
}

static bool locate_in_child(void *user, glow64_error *error) {
    second_playback *self = user;
    glow64_source_options options = *self->source->options;
    glow64_source source = *self->source;
    options.until = NULL;
    source.options = &options;
    self->watch = glow64_watch_create(&source, self->found);
    glow64_playback playback = {.rdp = glow64_watch_observer(self->watch, (glow64_rdp_observer){0}),
                                .user = self,
                                .show = locate_show,
                                .print = locate_print,
                                .looks_at = glow64_look_at_nothing,
                                .caller = locate_caller,
                                .hazard = locate_hazard,
                                .callers_from_frame = glow64_callers_for_frame(self->earliest)};
    bool played = glow64_source_play(&source, self->first_frame, &playback, error);
    glow64_watch_finish(self->watch, GLOW64_SEVERITY_NOTE);
    return played;
}

void glow64_locate_findings(const glow64_source *source, uint32_t first_frame, glow64_findings *findings,
                            glow64_severity least) {
    second_playback again = {.source = source, .first_frame = first_frame, .earliest = UINT32_MAX};
    for (const glow64_finding *next = findings->items; next < findings->items + findings->count; next++) {
        if (!is_from_commands(next->kind)) continue;
        again.from_commands++;
        if (!is_wanted(next, least)) continue;
        if (next->frames_before < again.earliest) again.earliest = next->frames_before;
        if (next->frames_before > again.latest) again.latest = next->frames_before;
    }
    if (again.earliest == UINT32_MAX || !may_have_source_lines(source)) return;

    again.found = glow64_shared_memory(sizeof *again.found);
    glow64_error ignored; // the first playback met the same
    glow64_run_in_child(locate_in_child, &again, &ignored);
    glow64_findings_merge(findings, again.found);
    glow64_shared_free(again.found, sizeof *again.found);
}
