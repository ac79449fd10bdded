#include "native/operands.h"

static void add(native_code *code, unsigned stencil) { glow64_native_add(code, AREA_HOT, stencil, (hole_values){0}); }

void glow64_native_load_operands(native_code *code, held_operands *held, unsigned s, unsigned t) {
    if (s && held->s != s) add(code, held->result == s ? STENCIL_RESULT_TO_S : STENCIL_LOAD_S + s), held->s = s;
    if (t && held->t != t) add(code, held->result == t ? STENCIL_RESULT_TO_T : STENCIL_LOAD_T + t), held->t = t;
}

void glow64_native_load_result(native_code *code, held_operands *held, unsigned from) {
    if (held->result != from) add(code, STENCIL_LOAD_RESULT + from);
    held->result = from;
}

void glow64_native_store_result(native_code *code, held_operands *held, unsigned to) {
    add(code, STENCIL_STORE_RESULT + to);
    if (held->s == to) held->s = 0;
    if (held->t == to) held->t = 0;
    held->result = to;
}
