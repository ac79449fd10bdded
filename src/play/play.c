// Hands a source to its player, standing between the two to number the frames, press buttons and watch the text.
#include "play/source.h"

#include "base/bits.h"
#include "build/host/module.h"
#include "io/file.h"
#include "process/child.h"

#include <glow64/capture.h>
#include <glow64/console.h>
#include <glow64/host.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROGRAM_TIMEOUT = 10, // seconds; the other kinds of source cannot hang unnoticed
    TEXT_MIB = 64,        // between two frames; a source that prints in an endless loop would fill the disk
};

typedef struct {
    const glow64_source_options *options;
    const glow64_playback *caller;
    glow64_director *director;
    bool needs_script; // to be done
    glow64_playback_end end;
    uint32_t first_index;
    double timeout;
    bool latest;    // the caller wants frames only until the text comes and the script is done
    bool satisfied; // the caller has seen enough
    bool has_shown, has_printed;
    // joypad_init reads the controller once. It finds nothing held, so that a press at frame 0 is one, as on the host.
    bool awaits_first_reading;
    size_t printed;       // bytes, since the last frame
    glow64_matcher until; // its text is NULL once it has come
    uint32_t waited;      // frames, for that text
} relay;

static bool is_flooded(const relay *self) { return self->printed > (size_t)TEXT_MIB << 20; }

static bool keep_going(const relay *self) {
    if (is_flooded(self) || glow64_director_is_interrupted(self->director)) return false;
    if (self->until.text) return self->waited < GLOW64_UNTIL_FRAMES;
    if (self->needs_script && !glow64_director_is_done(self->director)) return true;
    return !self->satisfied && !self->latest;
}

static bool relay_show(void *user, const glow64_frame *frame) {
    relay *self = user;
    if (self->timeout > 0) glow64_child_deadline(0);
    self->has_shown = true;
    self->printed = 0;
    glow64_frame numbered = *frame;
    numbered.index += self->first_index;
    glow64_director_show(self->director, &numbered);
    if (!self->satisfied && self->caller->show) self->satisfied = !self->caller->show(self->caller->user, &numbered);
    self->waited += self->satisfied || self->latest;
    if (self->timeout > 0) glow64_child_deadline(self->timeout);
    return keep_going(self);
}

static bool relay_looks_at(void *user, uint32_t index) {
    const relay *self = user;
    const glow64_playback *caller = self->caller;
    if (self->director->picture && glow64_director_looks_at_next(self->director)) return true;
    return !self->satisfied && (!caller->looks_at || caller->looks_at(caller->user, self->first_index + index));
}

static bool relay_print(void *user, const char *text, size_t length) {
    relay *self = user;
    self->has_printed = true;
    self->printed += length;
    if (!self->caller->print) {
        fwrite(text, 1, length, stderr);
    } else if (!self->caller->print(self->caller->user, text, length)) {
        self->satisfied = true;
    }
    for (size_t i = 0; i < length && self->until.text; i++)
        if (glow64_matcher_add(&self->until, text[i])) self->until.text = NULL;
    glow64_director_print(self->director, text, length);
    return keep_going(self);
}

static glow64_controller relay_controllers(void *user, unsigned port, uint32_t frames_shown) {
    relay *self = user;
    if (self->awaits_first_reading && port == 0) return self->awaits_first_reading = false, (glow64_controller){0};
    return glow64_add_controllers(glow64_presses_at(&self->options->presses, port, self->first_index + frames_shown),
                                  self->director->state.held[port]);
}

static glow64_controller relay_first_controller(void *user, uint32_t frames_shown) {
    return relay_controllers(user, 0, frames_shown);
}

static void relay_caller(void *user, const void *const *return_addresses, size_t count) {
    const glow64_playback *caller = ((relay *)user)->caller;
    caller->caller(caller->user, return_addresses, count);
}

static void relay_rsp_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    const glow64_playback *caller = ((relay *)user)->caller;
    caller->rsp_dma(caller->user, address, size, to_rdram);
}

static void relay_hazard(void *user, const glow64_hazard *hazard) {
    const glow64_playback *caller = ((relay *)user)->caller;
    caller->hazard(caller->user, hazard);
}

static void relay_rsp_worked(void *user, uint64_t cycles) {
    const glow64_playback *caller = ((relay *)user)->caller;
    caller->rsp_worked(caller->user, cycles);
}

static void relay_start(void *user, const glow64_rdram *rdram) {
    const relay *self = user;
    if (self->caller->start) self->caller->start(self->caller->user, rdram);
    if (self->timeout > 0) glow64_child_deadline(self->timeout);
}

static glow64_playback relayed(relay *self) {
    glow64_playback playback = *self->caller;
    playback.user = self;
    playback.show = relay_show;
    playback.print = relay_print;
    playback.controller = relay_first_controller;
    playback.controllers = relay_controllers;
    playback.looks_at = relay_looks_at;
    playback.start = relay_start;
    if (playback.caller) playback.caller = relay_caller;
    if (playback.rsp_dma) playback.rsp_dma = relay_rsp_dma;
    if (playback.rsp_worked) playback.rsp_worked = relay_rsp_worked;
    if (playback.hazard) playback.hazard = relay_hazard;
    return playback;
}

// A game gets those that its header asks for, and a scene the one that the host has. A controller that has an accessory
// or whose buttons are pressed is plugged in too, with those before it.
static unsigned count_controllers(const glow64_source *source) {
    const glow64_source_options *options = source->options;
    if (source->kind == GLOW64_SOURCE_ROM && !options->peripherals.controllers) return 0;
    unsigned last_port = max32(options->peripherals.controllers - 1, 0);
    for (unsigned port = 0; port < GLOW64_PORTS; port++)
        if (options->peripherals.paks[port]) last_port = max32(last_port, port);
    for (size_t i = 0; i < options->presses.count; i++)
        last_port = max32(last_port, options->presses.items[i].held.port);
    for (size_t i = 0; options->script && i < options->script->count; i++)
        last_port = max32(last_port, options->script->steps[i].controls.port);
    return last_port + 1;
}

static bool play_on_host(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                         glow64_error *error) {
    if (source->kind == GLOW64_SOURCE_SCENE)
        return glow64_host_run(&(glow64_host_desc){.playback = *playback},
                               glow64_scene_program(&source->scene, first_frame), error);
    if (count_controllers(source) > 1)
        return glow64_fail(error, "the host has only the first controller. " GLOW64_RUNS_AS_ROM);
    glow64_program program = glow64_source_program(source, 0);
    glow64_strings folders = glow64_program_asset_folders(&program);
    char *module = source->kind == GLOW64_SOURCE_MODULE ? glow64_format("%s", source->words.items[0])
                                                        : glow64_build_for_host(&program, error);
    glow64_child_deadline(((const relay *)playback->user)->timeout); // loading runs its constructors
    const glow64_host_desc desc = {.playback = *playback,
                                   .asset_folders = (const char *const *)folders.items,
                                   .skip_text = program.options->skip_text};
    bool played = module && glow64_module_run(module, desc, error);
    free(module);
    glow64_strings_free(&folders);
    glow64_strings_free(&program.files);
    return played;
}

static bool play_rom(const glow64_source *source, const char *path, const glow64_playback *playback,
                     glow64_error *error) {
    relay *self = playback->user;
    glow64_bytes rom;
    if (!glow64_read_file(path, GLOW64_ROM_SIZE_LIMIT, "a ROM", &rom, error)) return false;
    glow64_console_ending ending = {0};
    glow64_console_desc desc = {.playback = *playback,
                                .show_fields = self->options->fields,
                                .ending = &ending,
                                .clock = self->options->clock,
                                .draws_all = self->options->draw_all};
    bool played = glow64_peripherals_load(&desc.peripherals, &self->options->peripherals, error);
    desc.peripherals.controllers = count_controllers(source);
    played = played && glow64_console_run(&desc, rom.data, rom.size, error);
    glow64_peripherals_free(&desc.peripherals);
    free(rom.data);
    char *named =
        !played && ending.stack.count ? glow64_source_rom(source, self->first_index, &(glow64_error){0}) : NULL;
    if (named) glow64_add_backtrace(named, self->options->elf, &ending.stack, error);
    free(named);
    if (!ending.exited) self->end = GLOW64_ENDED;
    if (!played || !ending.ended || self->has_shown || self->options->script) return played;
    if (ending.video_on && !self->latest)
        return glow64_fail(error,
                           "the ROM ended at 0x%08x without swapping buffers: --field N gives what is on its screen",
                           ending.pc);
    // A ROM may have nothing but text to give, like a program.
    return self->has_printed ||
           glow64_fail(error, "the ROM ended at 0x%08x without showing or printing anything", ending.pc);
}

bool glow64_source_symbols(const glow64_source *source, uint32_t first_frame, glow64_rom_symbols *symbols,
                           glow64_error *error) {
    *symbols = (glow64_rom_symbols){0};
    char *rom = glow64_source_rom(source, first_frame, error);
    bool opened = rom && glow64_rom_symbols_open(symbols, rom, source->options->elf, error);
    free(rom);
    return opened;
}

static bool play_capture(const char *path, const glow64_playback *playback, glow64_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return glow64_fail(error, "cannot read %s: %s", path, strerror(errno));
    bool played = glow64_capture_play(&(glow64_capture_desc){.playback = *playback}, file, error);
    fclose(file);
    return played;
}

static bool play(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                 glow64_director *director, bool needs_script, glow64_error *error) {
    const glow64_source_options *options = source->options;
    relay self = {.options = options,
                  .caller = playback,
                  .timeout = options->timeout,
                  .latest = first_frame == GLOW64_LATEST_FRAME,
                  .director = director,
                  .awaits_first_reading = source->as_rom && source->kind == GLOW64_SOURCE_PROGRAM,
                  .needs_script = needs_script,
                  .end = GLOW64_EXITED,
                  .until.text = options->until};
    director->script = options->script;
    glow64_director_start(director);
    glow64_playback through = relayed(&self);
    if (source->kind == GLOW64_SOURCE_SCENE) {
        self.first_index = first_frame;
        through.callers_from_frame -=
            first_frame < through.callers_from_frame ? first_frame : through.callers_from_frame;
    }
    if (self.timeout == 0 && (source->kind == GLOW64_SOURCE_PROGRAM || source->kind == GLOW64_SOURCE_MODULE))
        self.timeout = PROGRAM_TIMEOUT;
    char *rom = source->as_rom ? glow64_source_rom_to_run(source, self.first_index, error) : NULL;
    bool played = source->as_rom                          ? rom && play_rom(source, rom, &through, error)
                  : source->kind == GLOW64_SOURCE_CAPTURE ? play_capture(source->words.items[0], &through, error)
                                                          : play_on_host(source, first_frame, &through, error);
    free(rom);
    glow64_child_deadline(0);
    glow64_director_finish(director, played && needs_script && keep_going(&self) ? self.end : GLOW64_STOPPED);
    if (*director->error.message) return glow64_fail(error, "%s", director->error.message);
    if (played && is_flooded(&self))
        return glow64_fail(error, "hung: it printed more than %d MiB without showing a frame", TEXT_MIB);
    if (!played || !self.until.text || *director->failure.message) return played;
    if (self.waited < GLOW64_UNTIL_FRAMES) return glow64_fail(error, "ended without printing '%s'", options->until);
    return glow64_fail(error, "has not printed '%s' after %d frames", options->until, GLOW64_UNTIL_FRAMES);
}

bool glow64_source_direct(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                          glow64_director *director, glow64_error *error) {
    return play(source, first_frame, playback, director, true, error);
}

bool glow64_source_play(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                        glow64_error *error) {
    glow64_director director = {0};
    return play(source, first_frame, playback, &director, first_frame == GLOW64_LATEST_FRAME, error) &&
           (!*director.failure.message || glow64_fail(error, "%s", director.failure.message));
}
