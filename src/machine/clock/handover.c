// Finds the moment at which a program finishes a picture.
//
// libdragon's display_show only sets a bit for the video interrupt's handler, and the program goes on to its next
// frame. No device hears of it. But the bit is set with interrupts masked, or in the handler of the RDP's interrupt. So
// when either ends, the next few video interrupts are rehearsed: if they would swap buffers, a picture has been handed
// over. A place that masks interrupts for another reason is rehearsed only once.
#include "base/video.h"
#include "machine/machine.h"

enum { LONGEST_HANDLER = 40000 };   // in cycles
enum { MOST_FIELDS_A_PICTURE = 8 }; // under a limit on the frame rate
enum { MOST_PICTURES_AT_ONCE = 4 };
enum { SITE_PROBES = 8, LOOKS_AFTER_A_PICTURE = 64 };

typedef struct {
    unsigned pictures, fields; // how many wait for the screen, and how long it takes to show them
} picture_queue;

bool glow64_rehearse_write(machine *m, uint32_t address, uint32_t value) {
    enum { VI_REGISTERS = 0x04400000 };
    if (address == VI_REGISTERS + 4 * VI_ORIGIN) m->ahead.origin = value;
    if (address == VI_REGISTERS + 4 * VI_CURRENT_LINE) glow64_mi_set(m, MI_VI, false);
    return true;
}

static bool rehearse_interrupt(machine *m) {
    m->mi_raised = 0;
    m->in_delay_slot = false;
    glow64_mi_set(m, MI_VI, true);
    glow64_cop0_raise(m, EXCEPTION_INTERRUPT);
    for (ticks end = m->now + LONGEST_HANDLER; m->now < end && glow64_look_further(m, end);)
        if (interrupts_enabled(&m->cpu)) return true;
    return false;
}

// Goes on until `patience` fields pass without a first swap, or as many as a picture last took without a further one.
static picture_queue rehearse(machine *m, unsigned patience, unsigned most_pictures) {
    lookahead *ahead = &m->ahead;
    uint32_t raised = m->mi_raised, stride = glow64_framebuffer_of(m->vi.registers).stride;
    checkpoint start;
    glow64_look_ahead(m, clock_now(m), &start);
    ahead->rehearsing = true;
    ahead->origin = m->vi.registers[VI_ORIGIN];
    ahead->odd_field = m->vi.odd_field;
    m->cpu.cop0[COP0_CAUSE] &= ~(uint64_t)LINES_ALL;

    picture_queue queue = {0};
    for (unsigned field = 1; field <= queue.fields + patience && queue.pictures < most_pictures; field++) {
        uint32_t before = ahead->origin;
        ahead->time += glow64_vi_field_ticks(m);
        ahead->odd_field ^= glow64_vi_alternates(&m->vi);
        if (!rehearse_interrupt(m)) break;
        if (!is_other_buffer(ahead->origin, before, stride)) continue;
        queue = (picture_queue){.pictures = queue.pictures + 1, .fields = field};
        patience = min32(m->vi.fields_a_picture, MOST_FIELDS_A_PICTURE);
    }
    glow64_put_back(m, &start);
    m->mi_raised = raised;
    return queue;
}

static bool is_worth_rehearsing(const machine *m) {
    return !m->clock.handover.swaps_unasked && m->vi.registers[VI_CONTROL] & VI_ON && m->mi_mask & MI_VI &&
           m->cpu.cop0[COP0_STATUS] & LINE_RCP;
}

// A site that finds no room takes another's.
static masking_site *find_site(handover_search *search, uint32_t address) {
    masking_site *site = NULL;
    for (unsigned probe = 0; probe < SITE_PROBES; probe++) {
        site = &search->sites[(address / 4 + probe) % KNOWN_SITES];
        if (site->address == address) return site;
        if (!site->address) break;
    }
    *site = (masking_site){.address = address, .looks_left = 1};
    return site;
}

void glow64_clock_note_interrupt(machine *m) {
    handover_search *search = &m->clock.handover;
    search->in_handler = true;
    search->rdp_finished = m->mi_raised & m->mi_mask & MI_DP;
}

void glow64_clock_note_status(machine *m) {
    handover_search *search = &m->clock.handover;
    if (m->ahead.active) {
        m->deadline = earlier(m->deadline, m->now); // a rehearsal may be over
        return;
    }
    bool on = interrupts_enabled(&m->cpu), were_on = search->interrupts_were_on;
    search->interrupts_were_on = on;
    if (!on) {
        if (were_on && !search->in_handler) search->masked_by = m->cpu.gpr[GPR_RA];
        return;
    }
    if (search->in_handler) {
        search->in_handler = false;
        search->masked_by = 0;
        search->needs_look = true;
    } else if (!were_on && search->masked_by && is_worth_rehearsing(m)) {
        search->needs_look = find_site(search, search->masked_by)->looks_left;
    }
    if (search->needs_look) m->deadline = earlier(m->deadline, m->now);
}

void glow64_look_for_handover(machine *m) {
    handover_search *search = &m->clock.handover;
    search->needs_look = false;
    masking_site *site = search->masked_by ? find_site(search, search->masked_by) : NULL;
    if (!site) glow64_vi_note_end_of_handler(m);
    if ((!site && !search->rdp_finished) || !is_worth_rehearsing(m)) return;
    if (m->stopped || !interrupts_enabled(&m->cpu)) return;

    unsigned known = m->clock.work.finished_count, swapped = glow64_vi_has_next_picture(m) && !m->clock.is_steady;
    unsigned patience =
        site || !m->vi.pictures ? MOST_FIELDS_A_PICTURE : min32(m->vi.fields_a_picture + 1, MOST_FIELDS_A_PICTURE);
    picture_queue queue = rehearse(m, patience, known + MOST_PICTURES_AT_ONCE);
    search->swaps_unasked = queue.pictures == known + MOST_PICTURES_AT_ONCE;
    if (search->swaps_unasked) return;

    bool is_handed_over = queue.pictures + swapped > known;
    if (is_handed_over && m->races) glow64_races_note_handover(m, site ? m->ahead.origin : 0);
    if (site) site->looks_left = is_handed_over ? LOOKS_AFTER_A_PICTURE : site->looks_left - 1;
    if (is_handed_over) m->clock.idle.check_at = m->clock.idle.gap = 0; // a wait often follows
    if (!m->clock.is_steady)
        glow64_times_note_queue(m, queue.pictures + swapped);
    else if (queue.pictures)
        glow64_steady_hold(m, queue.fields);
}
