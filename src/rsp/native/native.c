#include "rsp/state.h"

enum { AREA_SIZE = 4 << 20, MOST_STENCILS_OF_A_TASK = 8 };

void glow64_rsp_start_native(rsp_native *native, const char *stencils) {
    glow64_native_destroy(native->code);
    native->code = glow64_native_create(stencils, AREA_SIZE);
    glow64_rsp_clear_native(native);
}

void glow64_rsp_clear_native(rsp_native *native) {
    native_code *code = native->code;
    if (!code) return;
    glow64_native_clear(code);
    *native = (rsp_native){.code = code};
    while (native->vector_slots < MOST_VECTOR_SLOTS &&
           glow64_native_has(code, STENCIL_VD_TO_SLOT + native->vector_slots))
        native->vector_slots++;
    native->enter = glow64_native_add(code, AREA_HOT, STENCIL_ENTER, (hole_values){0}).hot;
    native->leave = glow64_native_add(code, AREA_HOT, STENCIL_LEAVE, (hole_values){0}).hot;
}

bool glow64_rsp_native_has_room(const rsp_native *native) {
    return !native->code || glow64_native_has_room(native->code, MOST_TASKS * MOST_STENCILS_OF_A_TASK);
}

rsp_exit *glow64_rsp_run_natively(glow64_rsp *rsp, const rsp_block *block) {
    ((void (*)(glow64_rsp *, void *))native_pointer(rsp->native.enter))(rsp, native_pointer(block->native));
    return rsp->native.exit;
}

void glow64_rsp_link(glow64_rsp *rsp, bool taken, const rsp_block *next) {
    rsp_exit *exit = rsp->native.exit;
    rsp->native.exit = NULL;
    if (!next->native) return;
    if (exit->site) {
        uint32_t key = exit->site + next->entry.pc;
        *known_jump_for(&rsp->native, key, rsp->blocks.contents) = (known_jump){.key = key, .code = next->native};
    } else if (exit->jump.hot && exit->taken == taken) {
        glow64_native_retarget(rsp->native.code, exit->jump, next->native);
        exit->jump.hot = 0;
    }
}
