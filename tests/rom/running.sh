#!/usr/bin/env bash
# A scene's ROM shows what the host does, and says where libdragon alone would not.
. "$(dirname "$0")/common.sh"
need_libdragon

same_both_ways() {
    for way in rom host; do "$GLOW64" render "--$way" "$@" -o $way.png 2>$way.txt || fail "$(cat $way.txt)"; done
    "$GLOW64" diff rom.png host.png
}

# scene BUFFERS CODE: CODE draws each frame.
scene() {
    printf '%s\n' '#include <libdragon.h>' 'static volatile int due; void tick(int late) { due = !late; }' \
        "int main(void) { display_init(RESOLUTION_320x240, DEPTH_16_BPP, $1, GAMMA_NONE, FILTERS_RESAMPLE);" \
        'rdpq_init(); for (int frame = 0; frame < 4; frame++) { surface_t *screen = display_get();' \
        "rdpq_attach(screen, NULL); $2; rdpq_detach_show(); } }" >scene.c
}
square='rdpq_mode_combiner(RDPQ_COMBINER_FLAT); rdpq_set_prim_color(RGBA32(255, 0, 0, 255));
        rdpq_fill_rectangle(8, 8, 16 + frame, 16)'

same_both_ways explosion --frame 40

# The last picture is shown although main returns.
scene 2 "rdpq_clear(RGBA32(0, 0, 99, 255)); rdpq_set_mode_standard(); $square"
same_both_ways scene.c --frame 3
! grep -H warning rom.txt host.txt || fail "a correct program was warned"

scene 2 "rdpq_set_mode_standard(); rdpq_clear(RGBA32(0, 0, 99, 255)); $square"
same_both_ways scene.c --frame 3
grep -q 'your own Makefile' host.txt || fail "the host does not tell of libdragon's fault"
grep -q 'your own Makefile' rom.txt || fail "the ROM does not tell of libdragon's fault"

scene 2 'graphics_set_color(~0, 0); graphics_draw_text(screen, 8, 8, "text"); rdpq_set_mode_standard();'"$square"
same_both_ways scene.c --skip-text

scene 1 'rdpq_set_mode_fill(RGBA32(255, 0, 0, 255)); rdpq_fill_rectangle(8 * frame, 8, 8 * frame + 4, 16)'
same_both_ways scene.c --frame 3

if has_name aspect_ratio; then
    scene 2 'rdpq_clear(RGBA32(0, 0, 99, 255))'
    for shape in '.aspect_ratio = 16.0f / 9' '.aspect_ratio = 0.8f, .overscan_margin = VI_CRT_MARGIN'; do
        sed "s|RESOLUTION_320x240|(resolution_t){320, 240, $shape}|" scene.c >shaped.c
        same_both_ways shaped.c --tv
    done
fi

# A crash is traced to its line, though the ROM that ran had no symbols.
scene 2 '*(volatile int *)4 = 0'
! "$GLOW64" render scene.c -o none.png 2>said && grep -q 'in main (.*scene.c:5)' said && ! grep -qF '???' said || fail "$(cat said)"

# A wait that only watches a timer's flag ends.
scene 2 'timer_init(); new_timer(TIMER_TICKS(9000), TF_ONE_SHOT, tick); while (!due); debugf("at %d;", (int)get_ticks_ms())'
log_of said scene.c --until 'at 9;'
