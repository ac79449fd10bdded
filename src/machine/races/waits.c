// Races with a command that has reached the RDP, and that the program has not waited for.
//
// Drawing is over for the RSP once it has looked at the RDP's status after a Sync Full, which is what a fence does. For
// the CPU it is over at a Sync Full that the program hears of: by a callback, by a syncpoint or, outside libdragon's
// queue, by its own handler. The callback that only hands a picture to the screen tells the program nothing, until it
// gets a buffer back which that picture has replaced.
#include "base/bits.h"
#include "base/video.h"
#include "machine/races/uses.h"

#include <string.h>

enum { LAST_BATCH = UINT16_MAX >> USE_BITS };
// A program that has let this long go by is not racing on any console.
enum { SURELY_DRAWN = TICKS_PER_SECOND / 10, SURELY_DRAWN_WITHOUT_QUEUE = TICKS_PER_SECOND / 100 };

void glow64_races_report(const machine *m, racing_access access, memory_use use, uint32_t address,
                         glow64_call_stack stack) {
    static const char *const of_images[] = {
        [CPU_READS] = "the CPU reads or shows an image that queued drawing has yet to finish; call rspq_wait first",
        [CPU_WRITES] = "the CPU writes to an image that queued drawing has yet to finish; call rspq_wait first",
        [RSP_READS] = "the RSP reads an image that the RDP has yet to finish; call rdpq_fence first",
        [RSP_WRITES] = "the RSP writes to an image that the RDP has yet to finish; call rdpq_fence first",
        [CPU_SHOWS] = "the program shows a picture that queued drawing has yet to finish; use rdpq_detach_show",
    };
    glow64_hazard hazard = {.kind = access == CPU_EVICTS ? GLOW64_HAZARD_DIRTY_CACHE : GLOW64_HAZARD_RACE,
                            .severity = use == USE_SPARE_TEXELS ? GLOW64_SEVERITY_NOTE : GLOW64_SEVERITY_FAILURE,
                            .address = address,
                            .size = 8,
                            .stack = stack};
    if (access == CPU_EVICTS && use != USE_SPARE_TEXELS)
        hazard.text = "a draw is queued while its data is still in the CPU's cache; call data_cache_hit_writeback "
                      "after writing it";
    else if (use == USE_IMAGE)
        hazard.text = of_images[access];
    else if (use == USE_SPARE_TEXELS)
        hazard.text =
            "the end of a texture or a palette changes before queued drawing has loaded it, which is harmless "
            "only if no pixel uses that part";
    else if (access == RSP_WRITES)
        hazard.text = "the RSP changes a texture that the RDP has yet to load; call rdpq_fence first";
    else
        hazard.text = "the CPU changes a texture that queued drawing has yet to load; call rspq_wait first, or use "
                      "another buffer";
    if (!m->stopped) m->desc->playback.hazard(m->desc->playback.user, &hazard);
}

void glow64_races_note_use(machine *m, glow64_rdp_area area, memory_use use) {
    typedef uint16_t eight_marks __attribute__((vector_size(16), aligned(2)));
    wait_log *log = &m->races->waits;
    log->last_drawn_at = clock_now(m);
    log->has_drawn = true;
    if (area.row_size == area.stride)
        area = (glow64_rdp_area){.address = area.address, .row_size = area.rows * area.stride, .rows = 1};
    uint16_t mark = use_mark_of(log, use);
    for (uint32_t row = 0, start = area.address; row < area.rows; row++, start += area.stride) {
        uint32_t i = (start + 7) / 8, end = min32((start + area.row_size) / 8, DOUBLEWORDS);
        for (; i + 8 <= end; i += 8) *(eight_marks *)&log->uses[i] = (eight_marks){0} + mark;
        for (; i < end; i++) log->uses[i] = mark;
    }
}

static batch done_for_rsp(machine *m) {
    wait_log *log = &m->races->waits;
    if (log->done_for_rsp < log->synced && glow64_rsp_activity_of(m->rsp.model).dp_status_reads != log->dp_status_reads)
        log->done_for_rsp = log->synced;
    return max32(log->done_for_rsp, log->done_for_cpu);
}

void glow64_races_check(machine *m, uint32_t start, uint32_t end, racing_access access) {
    wait_log *log = &m->races->waits;
    bool by_rsp = access == RSP_READS || access == RSP_WRITES, writes = access == CPU_WRITES || access == RSP_WRITES;
    // However many buffers there are, the program has not got back the one that it has just handed over.
    bool spoils_picture = access == CPU_WRITES && start - log->pictures[0].image < log->picture_size;
    batch done = by_rsp ? done_for_rsp(m) : log->done_for_cpu;
    if (spoils_picture) done = min32(done, log->pictures[0].last - 1);
    if (done >= log->ended + log->has_drawn) return;
    // Cache lines and DMA overshoot, so only an access that lies wholly in the way counts.
    uint16_t least = end <= RDRAM_SIZE ? UINT16_MAX : 0;
    for (uint32_t i = start / 8; i < (end + 7) / 8 && least >> USE_BITS > done; i++) least = min32(least, log->uses[i]);
    if (least >> USE_BITS <= done) return;
    memory_use use = least % (1 << USE_BITS);
    if (!writes && use != USE_IMAGE) return;
    if (!by_rsp && m->cpu.pc == log->reported_pc) return;
    if (!by_rsp) log->reported_pc = m->cpu.pc;
    if (access == CPU_WRITES && m->core.data_cache.evicted)
        glow64_races_report(m, CPU_EVICTS, use, start, glow64_stack_of_place(m, *m->core.data_cache.evicted));
    else
        glow64_races_report(m, access, use, start, by_rsp ? glow64_origin_of_transfer(m, start) : glow64_backtrace(m));
}

static void finish_for_cpu(machine *m, batch last) {
    wait_log *log = &m->races->waits;
    log->done_for_cpu = max32(log->done_for_cpu, last);
    if (last >= log->pictures[0].last) log->picture_size = 0;
}

static void end_batch(machine *m) {
    wait_log *log = &m->races->waits;
    log->reported_pc = 0;
    if (!log->has_drawn) return;
    log->has_drawn = false;
    if (++log->ended < LAST_BATCH) return;
    memset(log->uses, 0, sizeof log->uses);
    memset(log->pictures, 0, sizeof log->pictures);
    log->picture_size = log->ended = log->synced = log->asked_for = log->done_for_cpu = log->done_for_rsp = 0;
}

// The buffers take turns, and the program goes on with the one after this picture's. That is free once the picture
// which followed it is on screen.
static void note_picture(machine *m, uint32_t image) {
    wait_log *log = &m->races->waits;
    unsigned buffers = 1;
    while (buffers < KEPT_PICTURES && log->pictures[buffers - 1].image && log->pictures[buffers - 1].image != image)
        buffers++;
    memmove(log->pictures + 1, log->pictures, sizeof log->pictures - sizeof *log->pictures);
    log->pictures[0].image = image;
    log->pictures[0].last = log->ended;
    finish_for_cpu(m, log->pictures[max32(buffers, 2) - 2].last);
    glow64_framebuffer picture = glow64_framebuffer_of(m->vi.registers);
    log->picture_size = buffers > 1 && log->ended ? picture.stride * picture.height : 0;
}

void glow64_races_note_sync(machine *m, const glow64_rdp_command *command) {
    wait_log *log = &m->races->waits;
    done_for_rsp(m);
    end_batch(m);
    log->dp_status_reads = glow64_rsp_activity_of(m->rsp.model).dp_status_reads;
    log->callback = bit_field(command->words[0] >> 32, 0, 24); // where libdragon keeps it
    log->synced = log->ended;
    finish_for_cpu(m, log->asked_for);
    if (log->callback && log->callback == log->show_callback)
        note_picture(m, command->color_image);
    else if (log->callback || !m->races->touches.queue_in_dmem)
        finish_for_cpu(m, log->ended);
}

// libdragon's own waits are a fence and then a syncpoint. A deferred call is a syncpoint, and then the next Sync Full.
void glow64_races_note_syncpoint(machine *m) {
    wait_log *log = &m->races->waits;
    finish_for_cpu(m, log->synced);
    end_batch(m);
    log->asked_for = log->ended;
}

void glow64_races_note_idle_rdp(machine *m) {
    wait_log *log = &m->races->waits;
    end_batch(m);
    finish_for_cpu(m, log->ended);
}

void glow64_races_note_wait(machine *m) {
    const wait_log *log = &m->races->waits;
    ticks enough = m->races->touches.queue_in_dmem ? SURELY_DRAWN : SURELY_DRAWN_WITHOUT_QUEUE;
    if (clock_now(m) - log->last_drawn_at > enough) glow64_races_note_idle_rdp(m);
}
