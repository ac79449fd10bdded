// The audio interface makes no sound. It uses up its two buffers at the right pace, so that a ROM with music runs.
#include "base/bits.h"
#include "machine/machine.h"

enum { AI_ADDRESS, AI_LENGTH, AI_CONTROL, AI_STATUS, AI_DAC_RATE };
#define STATUS_FULL UINT32_C(0x80000001)
enum { STATUS_BUSY = 1 << 30, STATUS_ENABLED = 1 << 25, STATUS_ALWAYS = 1 << 24 | 1 << 20 };
enum { BYTES_PER_SAMPLE = 4, FASTEST_RATE = 132 };

// A sample lasts for a number of the video clock's cycles.
static uint64_t sample_clocks(const audio_interface *ai) { return max32(ai->dac_rate + 1, FASTEST_RATE); }

// The interrupt comes as a buffer starts, when there is room for another.
static void start_buffer(machine *m) {
    uint64_t samples = m->ai.lengths[0] / BYTES_PER_SAMPLE;
    schedule(m, EVENT_AUDIO, clock_now(m) + samples * sample_clocks(&m->ai) * TICKS_PER_SECOND / video_clock_hz(m));
    glow64_mi_set(m, MI_AI, true);
}

void glow64_ai_event(machine *m) {
    m->ai.lengths[0] = m->ai.lengths[1];
    if (--m->ai.queued) start_buffer(m);
}

uint32_t glow64_ai_read(const machine *m, unsigned index) {
    const audio_interface *ai = &m->ai;
    if (index == AI_STATUS)
        return STATUS_ALWAYS | (ai->control ? STATUS_ENABLED : 0) | (ai->queued ? STATUS_BUSY : 0) |
               (ai->queued == 2 ? STATUS_FULL : 0);
    if (!ai->queued || m->due[EVENT_AUDIO] < clock_now(m)) return 0;
    uint64_t clocks_left = (m->due[EVENT_AUDIO] - clock_now(m)) * video_clock_hz(m) / TICKS_PER_SECOND;
    return clocks_left / sample_clocks(ai) * BYTES_PER_SAMPLE & ~7U;
}

void glow64_ai_write(machine *m, unsigned index, uint32_t value) {
    audio_interface *ai = &m->ai;
    if (index == AI_CONTROL) ai->control = value & 1;
    if (index == AI_STATUS) glow64_mi_set(m, MI_AI, false);
    if (index == AI_DAC_RATE) ai->dac_rate = bit_field(value, 0, 14);
    if (index == AI_LENGTH && ai->queued < 2) {
        ai->lengths[ai->queued++] = bit_field(value, 0, 18) & ~7U;
        if (ai->queued == 1) start_buffer(m);
    }
}
