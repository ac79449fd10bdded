#include "inspect/audit.h"

#include "rdp/commands/timing.h"
#include "validate/usage.h"

#include <stdlib.h>

// A display's buffers are aligned to LINE_BYTES, so no two share a line. A source that writes more than MARKS times
// between finishing a frame and showing it has all of that counted towards the frame.
enum { LINE_BYTES = 64, LINES = GLOW64_RDRAM_8MIB / LINE_BYTES, MARKS = 1 << 15 };

// Running totals since the playback started. The 32-bit ones may wrap, as only their differences count.
typedef struct {
    uint64_t events, dma_bytes;
    double rdp_cycles;
    uint32_t wide_draws;
} totals;

struct audit {
    bool timed, rdp_started;
    rdp_state state; // of the latest draw
    totals now, accounted;
    double unaccounted_rsp_cycles;

    // A mark is the totals at the time of a write. They are numbered from 1, and each line knows its latest.
    uint64_t mark_count, accounted_mark;
    totals marks[MARKS];
    uint64_t line_marks[LINES];
    uint32_t drawn_address, drawn_size; // what draws have reached since they were last marked

    uint32_t previous_address;
    frame_audit previous;
};

audit *audit_create(bool timed) {
    audit *self = calloc(1, sizeof *self);
    if (self) self->timed = timed;
    return self;
}

void audit_destroy(audit *self) { free(self); }

static uint32_t line_after(uint32_t address, uint32_t size) {
    return min32(((uint64_t)address + size + LINE_BYTES - 1) / LINE_BYTES, LINES);
}

static void mark(audit *self, uint32_t address, uint32_t size) {
    uint64_t number = ++self->mark_count;
    self->marks[number % MARKS] = self->now;
    for (uint32_t line = address / LINE_BYTES, end = line_after(address, size); line < end; line++)
        self->line_marks[line] = number;
}

static void mark_draws(audit *self) {
    if (self->drawn_size) mark(self, self->drawn_address, self->drawn_size);
    self->drawn_size = 0;
}

void audit_command(audit *self, const glow64_rdp_command *command) {
    const uint64_t *words = command->words;
    const rdp_state *state = command->state;
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    if (opcode == RDP_SET_COLOR_IMAGE) mark_draws(self);

    self->rdp_started = true;
    self->now.events++;
    if (self->timed) self->now.rdp_cycles += glow64_rdp_command_cycles(state, words[0]);

    if (rdp_is_primitive(opcode)) {
        const rdp_image *image = &state->color_image;
        if (self->timed) self->state = *state;
        self->drawn_address = image->address;
        self->drawn_size = max32(self->drawn_size, scissored_bytes(state));
    }
    if (opcode == RDP_SYNC_FULL) mark_draws(self);
}

static void on_command(void *user, const glow64_rdp_command *command) { audit_command(user, command); }

static void on_drawn(void *user, const glow64_rdp_work *work) {
    audit *self = user;
    self->now.rdp_cycles += glow64_rdp_primitive_cycles(&self->state, work);
    self->now.wide_draws += self->state.color_image.size == SIZE_32;
}

glow64_rdp_observer audit_observer(audit *self) {
    return (glow64_rdp_observer){.user = self, .follow = on_command, .drawn = self->timed ? on_drawn : NULL};
}

void audit_rsp_dma(audit *self, uint32_t address, uint32_t size, bool to_rdram) {
    self->now.events++;
    // Boot code clears all memory this way, which is no frame's work.
    if (!self->rdp_started) {
        self->accounted = self->now;
        return;
    }
    self->now.dma_bytes += size;
    if (to_rdram) mark(self, address, size);
}

static uint64_t latest_mark(const audit *self, const glow64_framebuffer *buffer) {
    uint64_t latest = 0;
    uint32_t end = line_after(buffer->address, buffer->stride * buffer->height);
    // A line that the buffer only partly covers may belong to its neighbour.
    if (buffer->address % LINE_BYTES && end > 0) end--;
    for (uint32_t line = line_after(buffer->address, 0); line < end; line++)
        if (self->line_marks[line] > latest) latest = self->line_marks[line];
    return latest;
}

static frame_audit account_up_to(audit *self, const totals *end) {
    const totals *start = &self->accounted;
    // The RSP's time is known only as a sum, so frames share it in proportion to the bytes it moved for them.
    uint64_t waiting_bytes = self->now.dma_bytes - start->dma_bytes;
    double share = waiting_bytes ? (double)(end->dma_bytes - start->dma_bytes) / (double)waiting_bytes : 1;
    frame_audit result = {
        .rdp_ms = (end->rdp_cycles - start->rdp_cycles) / RCP_CYCLES_PER_MS,
        .rsp_ms = self->unaccounted_rsp_cycles * share / RCP_CYCLES_PER_MS,
        .extrapolated = end->wide_draws != start->wide_draws,
        .first_event = start->events,
        .end_event = end->events,
    };
    self->unaccounted_rsp_cycles *= 1 - share;
    self->accounted = *end;
    return result;
}

frame_audit audit_end_frame(audit *self, const glow64_frame *frame) {
    mark_draws(self);
    self->unaccounted_rsp_cycles += (double)frame->rsp_cycles;
    uint64_t latest = latest_mark(self, &frame->framebuffer);
    bool written = latest > self->accounted_mark;
    if (!written && latest && frame->framebuffer.address == self->previous_address) return self->previous;

    // Where the CPU wrote the buffer, nothing says when it was finished, and the frame gets all the work so far.
    bool known = written && self->mark_count - latest < MARKS;
    self->accounted_mark = known ? latest : self->mark_count;
    self->previous = account_up_to(self, known ? &self->marks[latest % MARKS] : &self->now);
    self->previous_address = frame->framebuffer.address;
    return self->previous;
}
