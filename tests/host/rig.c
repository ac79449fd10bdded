#include "rig.h"

#include "base/bits.h"

outcome last;

static void note_start(void *user, const glow64_rdram *rdram) { ((outcome *)user)->rdram = rdram; }

static bool note_frame(void *user, const glow64_frame *frame) {
    outcome *seen = user;
    seen->last_frame = *frame;
    seen->corner[seen->frames++] = load_be16(frame->rdram->bytes + frame->framebuffer.address);
    return seen->frames < MOST_FRAMES;
}

static bool note_text(void *user, const char *text, size_t length) {
    outcome *seen = user;
    size_t used = strlen(seen->log);
    snprintf(seen->log + used, sizeof seen->log - used, "%.*s", (int)length, text);
    return true;
}

static void note_hazard(void *user, const glow64_hazard *hazard) {
    glow64_error line;
    glow64_fail(&line, "%s: %s\n", glow64_hazard_name(hazard->kind), hazard->text);
    note_text(user, line.message, strlen(line.message));
}

static void note_command(void *user, const uint64_t *words, size_t count) {
    outcome *seen = user;
    if (count && seen->command_count < MOST_COMMANDS) seen->commands[seen->command_count++] = words[0];
}

void run_with(glow64_host_desc desc, int (*program)(void)) {
    last = (outcome){0};
    desc.playback.threads = 1;
    desc.playback.user = desc.playback.rdp.user = &last;
    desc.playback.start = note_start;
    desc.playback.hazard = note_hazard;
    desc.playback.show = note_frame;
    desc.playback.rdp.command = note_command;
    if (!desc.playback.print) desc.playback.print = note_text;
    last.succeeded = glow64_host_run(&desc, program, &last.error);
}

static void run(int (*program)(void)) {
    static const char *const folders[] = {GLOW64_BINARY_DIR "/tests/libdragon/assets", NULL};
    run_with((glow64_host_desc){.asset_folders = folders}, program);
}

void run_ok(int (*program)(void)) {
    run(program);
    if (!last.succeeded) fail_msg("%s", last.error.message);
}

void run_fails(int (*program)(void), const char *part_of_message) {
    run(program);
    assert_false(last.succeeded);
    assert_contains(last.error.message, part_of_message);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part);
}

surface_t *attach_new(tex_format_t format) {
    surface_t *target = malloc(sizeof *target);
    CHECK(target);
    *target = surface_alloc(format, SIZE, SIZE);
    rdpq_init();
    rdpq_attach(target, NULL);
    rdpq_set_mode_standard();
    return target;
}

void open_display(uint32_t buffers) {
    display_init((resolution_t){.width = SIZE, .height = SIZE}, DEPTH_16_BPP, buffers, GAMMA_NONE, FILTERS_DISABLED);
    rdpq_init();
}

surface_t numbered_texture(int width, int height) {
    surface_t texture = surface_alloc(FMT_RGBA16, width, height);
    for (int i = 0; i < width * height; i++) ((uint16_t *)texture.buffer)[i] = (uint16_t)(i << 1 | 1);
    return texture;
}

uint16_t pixel16(const surface_t *surface, int x, int y) {
    return ((const uint16_t *)surface->buffer)[y * surface->stride / 2 + x];
}
uint32_t pixel32(const surface_t *surface, int x, int y) {
    return ((const uint32_t *)surface->buffer)[y * surface->stride / 4 + x];
}

uint64_t latest_command(unsigned opcode) {
    rspq_wait();
    for (size_t i = last.command_count; i-- > 0;)
        if (bit_field(last.commands[i], 56, 6) == opcode) return last.commands[i] << 8 >> 8;
    assertf(false, "no command 0x%x", opcode);
    return 0;
}

int count_commands(unsigned opcode) {
    rspq_wait();
    int count = 0;
    for (size_t i = 0; i < last.command_count; i++) count += bit_field(last.commands[i], 56, 6) == opcode;
    return count;
}

int main(void) {
    return test_graphics() + test_machine() + test_memory() + test_modes() + test_drawing() + test_sprites() != 0;
}
