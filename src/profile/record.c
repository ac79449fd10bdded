// Plays a source on the console clock, and charges each processor's work to frames and to named items.
#include "profile/profile.h"

#include "base/video.h"
#include "hazards/source_lines.h"
#include "profile/ledger.h"
#include "profile/overlays.h"
#include "rdp/commands/timing.h"

#include <glow64/rdp_queue.h>

#include <stdlib.h>
#include <string.h>

enum { KEY_BITS = 14, OPCODE_BITS = 8 };

// Remembers the item of a code address or of a kind of draw, since finding it is slow.
typedef struct {
    uint64_t key;
    uint32_t item_plus_one;
} known_key;

typedef struct {
    glow64_profile *profile;
    glow64_meter meter;
    uint32_t first_played;
    const glow64_rdram *rdram;
    glow64_rom_symbols symbols;
    bool is_near; // to a wanted frame; before that, no work is kept

    glow64_ledger ledgers[GLOW64_PROCESSORS]; // the RDP's has its draws
    glow64_ledger rdp_spans;
    known_key known[GLOW64_PROCESSORS][1 << KEY_BITS];

    glow64_rdp_observer meter_observer;
    uint64_t events;     // as the meter counts them
    double setup_cycles; // of the commands since the last draw, which are charged to the next
    call_stacks stacks;
    uint32_t stack;
    // Source lines are slow to find one by one. Until a frame needs them, a draw's item is its stack and its opcode.
    glow64_ledger unnamed_draws;
    glow64_strings lines; // one per stack
    uint32_t shown;
} recorder;

static known_key *look_up(recorder *self, glow64_processor processor, uint64_t key) {
    known_key *slot = &self->known[processor][key * 0x9E3779B97F4A7C15U >> (64 - KEY_BITS)];
    if (slot->key != key) *slot = (known_key){.key = key};
    return slot;
}

static uint32_t function_at(recorder *self, uintptr_t address) {
    glow64_place found = glow64_symbols_function(self->symbols.symbols, address);
    enum { UNNAMED_BLOCK = 0x100 };
    char *name = *found.function ? glow64_format("%s", found.function)
                                 : glow64_format("code at 0x%08x", (uint32_t)address / UNNAMED_BLOCK * UNNAMED_BLOCK);
    char *place = found.line ? glow64_format("%s:%u", glow64_file_name(found.file), found.line) : NULL;
    uint32_t item = glow64_items_find(&self->profile->items[GLOW64_PROCESSOR_CPU], name, place ? place : "");
    free(place);
    free(name);
    return item;
}

static void add_timed(glow64_ledger *ledger, uint64_t start, uint64_t end, uint32_t item) {
    glow64_ledger_add(
        ledger, (piece_of_work){.start = start, .end = end, .item = item, .ms = glow64_cycles_to_ms(end - start)});
}

static void on_sample(void *user, uint64_t time, uint32_t cycles, uintptr_t address) {
    recorder *self = user;
    if (!self->is_near) return;
    known_key *slot = look_up(self, GLOW64_PROCESSOR_CPU, address);
    if (!slot->item_plus_one) slot->item_plus_one = function_at(self, address) + 1;
    add_timed(&self->ledgers[GLOW64_PROCESSOR_CPU], time - cycles, time, slot->item_plus_one - 1);
}

static void on_span(void *user, const glow64_span *span) {
    recorder *self = user;
    if (!self->is_near) return;
    if (span->processor == GLOW64_PROCESSOR_RDP) add_timed(&self->rdp_spans, span->start, span->end, 0);
    if (span->processor != GLOW64_PROCESSOR_RSP) return;
    known_key *slot = look_up(self, GLOW64_PROCESSOR_RSP, span->overlay);
    if (!slot->item_plus_one) {
        char *name = glow64_name_overlay(self->rdram, span->overlay);
        slot->item_plus_one = glow64_items_find(&self->profile->items[GLOW64_PROCESSOR_RSP], name, "") + 1;
        free(name);
    }
    add_timed(&self->ledgers[GLOW64_PROCESSOR_RSP], span->start, span->end, slot->item_plus_one - 1);
}

static void pass_command(void *user, const uint64_t *words, size_t count) {
    const glow64_rdp_observer *next = &((recorder *)user)->meter_observer;
    next->command(next->user, words, count);
}

static void pass_drawn(void *user, const glow64_rdp_work *work) {
    const glow64_rdp_observer *next = &((recorder *)user)->meter_observer;
    next->drawn(next->user, work);
}

static void on_command(void *user, const glow64_rdp_command *command) {
    recorder *self = user;
    if (self->meter_observer.follow) self->meter_observer.follow(self->meter_observer.user, command);
    uint64_t event = self->events++;
    if (!self->is_near) return;
    self->setup_cycles += glow64_rdp_cycles_of(command);
    if (!command->is_primitive) return;
    glow64_ledger_add(&self->unnamed_draws,
                      (piece_of_work){.start = event,
                                      .end = event + 1,
                                      .item = self->stack << OPCODE_BITS | rdp_opcode_of(command->words[0]),
                                      .ms = self->setup_cycles / RCP_CYCLES_PER_MS});
    self->setup_cycles = 0;
}

static void on_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    recorder *self = user;
    self->events++;
    glow64_meter_rsp_dma(&self->meter, address, size, to_rdram);
}

static void on_caller(void *user, const void *const *return_addresses, size_t count) {
    recorder *self = user;
    glow64_call_stack stack = call_stack_of(return_addresses, count);
    self->stack = call_stacks_add(&self->stacks, &stack);
}

static void on_start(void *user, const glow64_rdram *rdram) { ((recorder *)user)->rdram = rdram; }

static void find_new_lines(recorder *self) {
    while (self->symbols.symbols && self->lines.count < self->stacks.count)
        glow64_strings_take(&self->lines, find_rom_line(self->symbols.symbols, self->stacks.items[self->lines.count]));
    if (self->lines.count == self->stacks.count) return;
    const call_stacks fresh = {.items = self->stacks.items + self->lines.count,
                               .count = self->stacks.count - (uint32_t)self->lines.count};
    glow64_strings lines = find_source_lines(&self->meter.source, self->first_played, &fresh);
    glow64_strings_add_all(&self->lines, &lines);
    glow64_strings_free(&lines);
}

static void name_draws(recorder *self) {
    find_new_lines(self);
    for (size_t i = 0; i < self->unnamed_draws.count; i++) {
        piece_of_work draw = self->unnamed_draws.pieces[i];
        known_key *slot = look_up(self, GLOW64_PROCESSOR_RDP, draw.item);
        if (!slot->item_plus_one) {
            uint32_t stack = draw.item >> OPCODE_BITS;
            const char *command = glow64_rdp_command_name((uint64_t)draw.item << (64 - OPCODE_BITS));
            slot->item_plus_one = 1 + glow64_items_find(&self->profile->items[GLOW64_PROCESSOR_RDP], command,
                                                        stack ? self->lines.items[stack - 1] : "");
        }
        draw.item = slot->item_plus_one - 1;
        glow64_ledger_add(&self->ledgers[GLOW64_PROCESSOR_RDP], draw);
    }
    self->unnamed_draws.count = 0;
}

static void add_frame(recorder *self, const glow64_frame *frame, glow64_cost cost) {
    glow64_profile *profile = self->profile;
    uint64_t start = frame->times.start, end = frame->times.end;
    profile->frames = glow64_grow(profile->frames, profile->frame_count, sizeof *profile->frames);
    glow64_profiled_frame *added = &profile->frames[profile->frame_count++];
    *added =
        (glow64_profiled_frame){.index = frame->index, .cost = cost, .elapsed_ms = glow64_cycles_to_ms(end - start)};
    profile->field_rate = glow64_video_is_pal(frame->video) ? 50 : 60;

    name_draws(self);
    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++) {
        bool is_rdp = each == GLOW64_PROCESSOR_RDP;
        glow64_ledger_charge(&self->ledgers[each], is_rdp ? self->meter.work.first_event : start,
                             is_rdp ? self->meter.work.end_event : end, &profile->items[each], &added->work[each]);
        if (profile->has_timelines)
            glow64_ledger_draw_timeline(is_rdp ? &self->rdp_spans : &self->ledgers[each], start, end,
                                        &added->work[each]);
    }
}

static bool is_wanted(const glow64_profile *profile, uint32_t index) {
    return profile->wanted.count ? glow64_frames_have(&profile->wanted, index) : index > 0;
}

static uint32_t first_wanted(const glow64_profile *profile) {
    return profile->wanted.count ? profile->wanted.ranges[0].first : 0;
}

static bool on_show(void *user, const glow64_frame *frame) {
    recorder *self = user;
    glow64_profile *profile = self->profile;
    self->shown = frame->index + 1;
    glow64_cost cost = glow64_meter_read(&self->meter, frame);
    if (is_wanted(profile, frame->index) && profile->frame_count < GLOW64_MAX_PROFILED_FRAMES)
        add_frame(self, frame, cost);

    glow64_ledger_forget(&self->ledgers[GLOW64_PROCESSOR_CPU], frame->times.end);
    glow64_ledger_forget(&self->ledgers[GLOW64_PROCESSOR_RSP], frame->times.end);
    glow64_ledger_forget(&self->rdp_spans, frame->times.end);
    glow64_ledger_forget(&self->ledgers[GLOW64_PROCESSOR_RDP], self->meter.work.end_event);
    glow64_ledger_forget(&self->unnamed_draws, self->meter.work.end_event);
    self->is_near = self->shown >= glow64_callers_for_frame(first_wanted(profile));
    return !profile->wanted.count || frame->index < glow64_frames_last(&profile->wanted);
}

static bool looks_at_nothing(void *user, uint32_t index) {
    (void)user, (void)index;
    return false;
}

static bool play(recorder *self, glow64_error *error) {
    const glow64_profile *profile = self->profile;
    const glow64_source *source = &self->meter.source;
    self->meter_observer = glow64_meter_observer(&self->meter);
    const glow64_playback playback = {.threads = profile->threads,
                                      .rdp = {.user = self,
                                              .command = self->meter_observer.command ? pass_command : NULL,
                                              .drawn = self->meter_observer.drawn ? pass_drawn : NULL,
                                              .follow = on_command},
                                      .user = self,
                                      .start = on_start,
                                      .show = on_show,
                                      .looks_at = looks_at_nothing,
                                      .caller = on_caller,
                                      .callers_from_frame = glow64_callers_for_frame(first_wanted(profile)),
                                      .rsp_dma = on_dma,
                                      .profiler = {.user = self, .span = on_span, .sample = on_sample}};
    return (!source->as_rom || glow64_source_symbols(source, self->first_played, &self->symbols, error)) &&
           glow64_source_play(source, profile->wanted.count ? self->first_played : GLOW64_LATEST_FRAME, &playback,
                              error);
}

static bool check_length(const recorder *self, const char *word, glow64_error *error) {
    const glow64_frames *wanted = &self->profile->wanted;
    if (!wanted->count && self->shown > GLOW64_MAX_PROFILED_FRAMES + 1)
        return glow64_fail(error, "%s plays %u frames, and a profile holds %d: choose some with --frames", word,
                           self->shown, GLOW64_MAX_PROFILED_FRAMES);
    uint32_t last = wanted->count ? glow64_frames_last(wanted) : 1;
    return self->shown > last || glow64_fail(error, "%s ends after %u frame%s, so it has no frame %u", word,
                                             self->shown, glow64_plural(self->shown), last);
}

bool glow64_profile_record(glow64_profile *self, const glow64_source *source, glow64_error *error) {
    if (glow64_frames_total(&self->wanted) > GLOW64_MAX_PROFILED_FRAMES)
        return glow64_fail(error, "a profile holds at most %d frames", GLOW64_MAX_PROFILED_FRAMES);
    recorder *tape = glow64_allocated(calloc(1, sizeof *tape));
    tape->profile = self;
    if (source->kind == GLOW64_SOURCE_SCENE) tape->first_played = glow64_warm_up_frame(first_wanted(self));
    tape->is_near = tape->first_played >= glow64_callers_for_frame(first_wanted(self));
    glow64_meter_open(&tape->meter, source);
    self->name = source->name;
    self->has_cpu = glow64_meter_has_cpu(&tape->meter);

    bool recorded = play(tape, error) && check_length(tape, source->words.items[0], error);

    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++) {
        glow64_items_sort(&self->items[each]);
        free(tape->ledgers[each].pieces);
    }
    free(tape->rdp_spans.pieces);
    free(tape->unnamed_draws.pieces);
    glow64_strings_free(&tape->lines);
    call_stacks_free(&tape->stacks);
    glow64_rom_symbols_close(&tape->symbols);
    glow64_meter_close(&tape->meter);
    free(tape);
    return recorded;
}

void glow64_profile_free(glow64_profile *self) {
    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++) {
        for (size_t i = 0; i < self->frame_count; i++) free(self->frames[i].work[each].runs);
        glow64_items_free(&self->items[each]);
    }
    free(self->frames);
}
