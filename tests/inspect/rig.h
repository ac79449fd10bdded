// A source for the recorder without a CPU or an RSP: a function that runs commands on the real RDP and moves bytes.
#pragma once

#include "inspect/page/page.h"
#include "inspect/record/recorder.h"

typedef struct {
    glow64_playback playback;
    glow64_rdram *rdram;
    glow64_rdp *rdp;
    uint32_t frames;
    bool ended;
    const void *user;
} rig;

typedef void rig_script(rig *on);

static inline void rig_run(rig *on, const uint64_t *words, size_t count) {
    if (!on->ended) glow64_rdp_run(on->rdp, words, count, NULL);
}

static inline void rig_dma(rig *on, uint32_t address, uint32_t size, const void *written) {
    if (written) glow64_rdram_write(on->rdram, address, written, size);
    if (!on->ended) on->playback.rsp_dma(on->playback.user, address, size, written != NULL);
}

static inline void rig_show(rig *on, glow64_framebuffer buffer) {
    glow64_frame frame = {.index = on->frames++, .rdram = on->rdram, .framebuffer = buffer};
    on->ended = on->ended || !on->playback.show(on->playback.user, &frame);
}

static inline void rig_play(rig_script *script, const void *user, glow64_playback playback) {
    rig on = {.playback = playback, .rdram = glow64_rdram_create(GLOW64_RDRAM_8MIB), .user = user};
    on.rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = on.rdram, .threads = 1, .observer = playback.rdp});
    if (playback.start) playback.start(playback.user, on.rdram);
    script(&on);
    glow64_rdp_destroy(on.rdp);
    glow64_rdram_destroy(on.rdram);
}

static const glow64_source rig_source = {.kind = GLOW64_SOURCE_CAPTURE,
                                         .options = &(const glow64_source_options){.allowed = 0}};

static inline record_purpose for_page(position focus) {
    return (record_purpose){.keep = KEEP_FOR_PAGE, .focus = {SCREEN, focus}, .history_bytes = PAGE_HISTORY_BYTES};
}

static inline recorder *rig_record(rig_script *script, const void *user, uint32_t frame, record_purpose purpose) {
    frame_survey survey = {.index = frame};
    rig_play(script, user, survey_playback(&survey));
    survey_end(&survey);
    recorder *tape = recorder_create(&rig_source, &survey, purpose);
    rig_play(script, user, recorder_playback(tape));
    return tape;
}
