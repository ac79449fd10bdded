#include <glow64/hazard.h>

const char *glow64_hazard_name(glow64_hazard_kind kind) {
    static const char *const names[GLOW64_HAZARD_KINDS] = {
        [GLOW64_HAZARD_DIRTY_CACHE] = "dirty-cache",
        [GLOW64_HAZARD_STALE_CACHE] = "stale-cache",
        [GLOW64_HAZARD_RACE] = "race",
        [GLOW64_HAZARD_DMA_ALIGNMENT] = "dma-alignment",
        [GLOW64_HAZARD_VIDEO] = "video",
        [GLOW64_HAZARD_RDP_HANG] = "rdp-hang",
        [GLOW64_HAZARD_MISSING_SYNC] = "missing-sync",
        [GLOW64_HAZARD_RENDER_TARGET] = "render-target",
        [GLOW64_HAZARD_RENDER_MODE] = "render-mode",
        [GLOW64_HAZARD_COMBINER] = "combiner",
        [GLOW64_HAZARD_PRIMITIVE] = "primitive",
        [GLOW64_HAZARD_TEXTURE] = "texture",
        [GLOW64_HAZARD_NOISE] = "noise",
    };
    return names[kind];
}
