// The host has no sound. These are declared so that the error names the call, rather than an unknown type.
#pragma once

#include "glow64_libc.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float frequency;
} waveform_t;
typedef struct {
    waveform_t wave;
} wav64_t, xm64player_t, ym64player_t;

GLOW64_LACKS void audio_init(int frequency, int buffers);
GLOW64_LACKS void audio_close(void);
GLOW64_LACKS int audio_can_write(void);
GLOW64_LACKS short *audio_write_begin(void);
GLOW64_LACKS void audio_write_end(void);
GLOW64_LACKS int audio_get_buffer_length(void);
GLOW64_LACKS void mixer_init(int channels);
GLOW64_LACKS void mixer_poll(int16_t *out, int samples);
GLOW64_LACKS void mixer_try_play(void);
GLOW64_LACKS void mixer_ch_play(int channel, waveform_t *wave);
GLOW64_LACKS void mixer_ch_stop(int channel);
GLOW64_LACKS void mixer_ch_set_vol(int channel, float left, float right);
GLOW64_LACKS void wav64_open(wav64_t *wav, const char *path);
GLOW64_LACKS void wav64_set_loop(wav64_t *wav, bool loop);
GLOW64_LACKS void wav64_play(wav64_t *wav, int channel);
GLOW64_LACKS void xm64player_open(xm64player_t *player, const char *path);
GLOW64_LACKS void xm64player_play(xm64player_t *player, int first_channel);
GLOW64_LACKS void ym64player_open(ym64player_t *player, const char *path, void *info);
GLOW64_LACKS void ym64player_play(ym64player_t *player, int first_channel);
