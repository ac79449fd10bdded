// The registers that feed the RDP. Unless it is frozen, a write of DP_END hands over the commands at once. If the RDP
// takes time, its status, its counters and its interrupt then follow when it would have got there.
#include "base/hidden_bits.h"
#include "rdp/commands/commands.h"
#include "rsp/state.h"

// DP_STATUS, as it reads.
enum {
    FROM_DMEM = 1 << 0,
    FROZEN = 1 << 1,
    FLUSH = 1 << 2,
    CLOCK_RUNNING = 1 << 3,
    PIPE_BUSY = 1 << 5,
    BUSY = 1 << 6,
    BUFFER_READY = 1 << 7,
    FETCHING = 1 << 8,
    END_VALID = 1 << 9,
    START_VALID = 1 << 10,
};

enum { CLEAR_CLOCK = 1 << 9 }; // the three bits below it clear the other counters, in the order of their registers
enum { COUNTER_MASK = 0xFFFFFF, WORDS_PER_CALL = 512 };

static uint64_t command_word(const glow64_rsp *rsp, uint32_t address) {
    if (rsp->dp.status & FROM_DMEM) return load_be64(rsp->dmem + (address & ADDRESS_MASK));
    return address < rsp->desc.rdram->size ? load_be64(rsp->desc.rdram->bytes + address) : 0;
}

// Two at a time, which is how the RDP's queue copies them: a host is slow to read at once what it wrote in pieces.
static void load_words(uint64_t *to, const uint8_t *from, size_t count) {
    for (size_t i = 0; i + 1 < count; i += 2) {
        eight_words in = load_eight_words(from + 8 * i);
        in = in << 8 | in >> 8;
        memcpy(to + i, &(eight_words){in[3], in[2], in[1], in[0], in[7], in[6], in[5], in[4]}, sizeof in);
    }
    if (count % 2) to[count - 1] = load_be64(from + 8 * (count - 1));
}

// Returns whether they held a Sync Full.
static bool feed_words(glow64_rsp *rsp, uint32_t count) {
    rsp_dp *dp = &rsp->dp;
    uint64_t words[WORDS_PER_CALL];
    if (rsp->desc.before_commands && !(dp->status & FROM_DMEM))
        rsp->desc.before_commands(rsp->desc.user, dp->current, 8 * count);
    const glow64_rdram *rdram = rsp->desc.rdram;
    if (!(dp->status & FROM_DMEM) && dp->current + 8 * count <= rdram->size) {
        load_words(words, rdram->bytes + dp->current, count);
    } else {
        for (uint32_t i = 0; i < count; i++) words[i] = command_word(rsp, dp->current + 8 * i);
    }
    dp->current += 8 * count;
    dp->status |= PIPE_BUSY | CLOCK_RUNNING;
    bool synced = rsp->desc.feed_rdp && rsp->desc.feed_rdp(rsp->desc.user, words, count);
    if (synced) dp->status &= ~(PIPE_BUSY | CLOCK_RUNNING);
    return synced;
}

static void finish_sync(const glow64_rsp *rsp) {
    if (rsp->desc.rdp_finished) rsp->desc.rdp_finished(rsp->desc.user);
}

// Feeds one command, or as much of it as there is.
static void feed_command(glow64_rsp *rsp, uint32_t words_ready) {
    rsp_dp *dp = &rsp->dp;
    if (!dp->words_due) {
        rdp_opcode opcode = rdp_opcode_of(command_word(rsp, dp->current));
        dp->words_due = rdp_command_length(opcode);
        dp->is_loading = rdp_is_load(opcode);
    }
    uint32_t count = min32(words_ready, dp->words_due);
    bool synced = feed_words(rsp, count);
    dp->words_due -= count;
    if (dp->words_due) return;
    uint32_t cycles = rsp->desc.rdp_cycles(rsp->desc.user);
    dp->free_at += cycles;
    dp->cycles += cycles;
    dp->pipe_cycles += cycles;
    if (dp->is_loading) dp->load_cycles += cycles;
    if (!synced) return;
    if (dp->sync_count < COUNT_OF(dp->syncs_end)) dp->sync_count++;
    dp->syncs_end[dp->sync_count - 1] = dp->free_at;
}

// Until a Sync Full, the pipe counts as busy even while it has no commands.
static void idle_until(rsp_dp *dp, uint64_t when) {
    if (when <= dp->free_at) return;
    if (dp->status & PIPE_BUSY) dp->pipe_cycles += when - dp->free_at;
    dp->free_at = when;
}

static void feed(glow64_rsp *rsp) {
    rsp_dp *dp = &rsp->dp;
    for (;;) {
        uint32_t words_ready = dp->current < dp->fetch_end ? (dp->fetch_end - dp->current) / 8 : 0;
        if (!words_ready) {
            // A new pair of DP_START and DP_END waits, with both valid bits set, until the run before it is over.
            if (!(dp->status & END_VALID)) return;
            dp->current = dp->start;
            dp->fetch_end = dp->end;
            dp->status &= ~(START_VALID | END_VALID);
            dp->run_starts = dp->free_at;
        } else if (dp->status & FROZEN) {
            return;
        } else if (rsp->desc.rdp_cycles) {
            feed_command(rsp, words_ready);
        } else if (feed_words(rsp, min32(words_ready, WORDS_PER_CALL))) {
            finish_sync(rsp);
        }
    }
}

void glow64_rsp_advance_dp(glow64_rsp *rsp, uint64_t until) {
    rsp_dp *dp = &rsp->dp;
    if (!rsp->desc.rdp_cycles) return;
    while (dp->sync_count && dp->syncs_end[0] <= until) {
        memmove(dp->syncs_end, dp->syncs_end + 1, --dp->sync_count * sizeof *dp->syncs_end);
        finish_sync(rsp);
    }
    idle_until(dp, until);
    dp->next_step = dp->sync_count ? dp->syncs_end[0] : dp->free_at > until ? dp->free_at : NEVER;
    if (dp->run_starts > until && dp->run_starts < dp->next_step) dp->next_step = dp->run_starts;
    if (dp->next_step < rsp->deadline) rsp->deadline = dp->next_step;
}

static uint64_t cycles_left(const rsp_dp *dp, uint64_t when) { return dp->free_at > when ? dp->free_at - when : 0; }

uint64_t glow64_rsp_dp_worked(const rsp_dp *dp, uint64_t when) { return dp->cycles - cycles_left(dp, when); }

static uint64_t counter_total(const rsp_dp *dp, glow64_rsp_register index, uint64_t when) {
    switch (index) {
    case GLOW64_DP_CLOCK: return when;
    case GLOW64_DP_BUSY: return glow64_rsp_dp_worked(dp, when);
    case GLOW64_DP_PIPE_BUSY: return dp->pipe_cycles - cycles_left(dp, when);
    default: return dp->load_cycles; // which counts a load when it is handed over
    }
}

static uint32_t status_at(const rsp_dp *dp, uint64_t when) {
    if (!cycles_left(dp, when)) return dp->status | BUFFER_READY;
    uint32_t waiting = dp->run_starts > when ? START_VALID | END_VALID : 0;
    return dp->status | BUFFER_READY | BUSY | FETCHING | PIPE_BUSY | CLOCK_RUNNING | waiting;
}

uint32_t glow64_rsp_read_dp(glow64_rsp *rsp, glow64_rsp_register index, uint64_t when) {
    const rsp_dp *dp = &rsp->dp;
    glow64_rsp_advance_dp(rsp, when);
    switch (index) {
    case GLOW64_DP_START: return dp->start;
    case GLOW64_DP_END: return dp->end;
    // It stays short of the end for as long as the RDP works.
    case GLOW64_DP_CURRENT: return dp->current - (cycles_left(dp, when) && dp->current > dp->start ? 8 : 0);
    case GLOW64_DP_STATUS: return status_at(dp, when);
    default: return (counter_total(dp, index, when) - dp->cleared[index - GLOW64_DP_CLOCK]) & COUNTER_MASK;
    }
}

static void write_status(rsp_dp *dp, uint32_t value, uint64_t when) {
    apply_clear_set(&dp->status, FROM_DMEM, value);
    apply_clear_set(&dp->status, FROZEN, value >> 2);
    apply_clear_set(&dp->status, FLUSH, value >> 4);
    for (unsigned i = 0; i < COUNT_OF(dp->cleared); i++)
        if (value & CLEAR_CLOCK >> i) dp->cleared[i] = counter_total(dp, GLOW64_DP_CLOCK + i, when);
}

void glow64_rsp_write_dp(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value, uint64_t when) {
    rsp_dp *dp = &rsp->dp;
    glow64_rsp_advance_dp(rsp, when);
    switch (index) {
    case GLOW64_DP_START:
        if (!(dp->status & START_VALID)) dp->start = value & RDRAM_ADDRESS_MASK;
        dp->status |= START_VALID;
        break;
    case GLOW64_DP_END:
        dp->end = value & RDRAM_ADDRESS_MASK;
        if (dp->status & START_VALID)
            dp->status |= END_VALID;
        else
            dp->fetch_end = dp->end;
        if (!(dp->status & FROZEN)) dp->status |= PIPE_BUSY | CLOCK_RUNNING;
        break;
    case GLOW64_DP_STATUS: write_status(dp, value, when); break;
    default: break;
    }
    feed(rsp);
    glow64_rsp_advance_dp(rsp, when);
}
