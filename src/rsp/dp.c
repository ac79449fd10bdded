// The registers that feed the RDP. It takes no time here: unless it is frozen, a write of DP_END draws at once.
#include "rsp/state.h"

// DP_STATUS, as it reads.
enum {
    FROM_DMEM = 1 << 0,
    FROZEN = 1 << 1,
    FLUSH = 1 << 2,
    CLOCK_RUNNING = 1 << 3,
    PIPE_BUSY = 1 << 5,
    BUFFER_READY = 1 << 7,
    END_VALID = 1 << 9,
    START_VALID = 1 << 10,
};

enum { CLEAR_CLOCK = 1 << 9, CLOCK_MASK = 0xFFFFFF, WORDS_PER_CALL = 512 };

static uint64_t command_word(const glow64_rsp *rsp, uint32_t address) {
    if (rsp->dp.status & FROM_DMEM) return load_be64(rsp->dmem + (address & ADDRESS_MASK));
    return address < rsp->desc.rdram->size ? load_be64(rsp->desc.rdram->bytes + address) : 0;
}

static void fetch(glow64_rsp *rsp) {
    rsp_dp *dp = &rsp->dp;
    if (!rsp->desc.feed_rdp) dp->current = max32(dp->current, dp->fetch_end);
    while (dp->current < dp->fetch_end) {
        uint64_t words[WORDS_PER_CALL];
        size_t count = min32((dp->fetch_end - dp->current) / 8, WORDS_PER_CALL);
        for (size_t i = 0; i < count; i++, dp->current += 8) words[i] = command_word(rsp, dp->current);
        dp->status |= PIPE_BUSY | CLOCK_RUNNING;
        if (rsp->desc.feed_rdp(rsp->desc.user, words, count)) dp->status &= ~(PIPE_BUSY | CLOCK_RUNNING);
    }
}

// A new pair of DP_START and DP_END waits, with both valid bits set, until the run before it is over.
static void feed(glow64_rsp *rsp) {
    rsp_dp *dp = &rsp->dp;
    bool frozen = dp->status & FROZEN;
    if (!frozen) fetch(rsp);
    if (!(dp->status & END_VALID) || dp->current < dp->fetch_end) return;
    dp->current = dp->start;
    dp->fetch_end = dp->end;
    dp->status &= ~(START_VALID | END_VALID);
    if (!frozen) fetch(rsp);
}

uint32_t glow64_rsp_read_dp(const glow64_rsp *rsp, glow64_rsp_register index, uint64_t when) {
    switch (index) {
    case GLOW64_DP_START: return rsp->dp.start;
    case GLOW64_DP_END: return rsp->dp.end;
    case GLOW64_DP_CURRENT: return rsp->dp.current;
    case GLOW64_DP_STATUS: return rsp->dp.status | BUFFER_READY;
    case GLOW64_DP_CLOCK: return (when - rsp->dp.clock_cleared) & CLOCK_MASK;
    default: return 0; // the three counters of the RDP's busy time
    }
}

void glow64_rsp_write_dp(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value, uint64_t when) {
    rsp_dp *dp = &rsp->dp;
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
        feed(rsp);
        break;
    case GLOW64_DP_STATUS:
        apply_clear_set(&dp->status, FROM_DMEM, value);
        apply_clear_set(&dp->status, FROZEN, value >> 2);
        apply_clear_set(&dp->status, FLUSH, value >> 4);
        if (value & CLEAR_CLOCK) dp->clock_cleared = when;
        feed(rsp);
        break;
    default: break;
    }
}
