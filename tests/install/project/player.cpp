// Runs a libdragon program within a C++ one, and calls into the other players too, so that each header must link.
#include <glow64/capture.h>
#include <glow64/console.h>
#include <glow64/host.h>

#include <cstdio>

extern "C" int effect_main();

int main() {
    unsigned white_frames = 0;
    glow64_host_desc desc{};
    desc.playback.user = &white_frames;
    desc.playback.show = [](void *user, const glow64_frame *frame) {
        const uint8_t *pixel = frame->rdram->bytes + frame->framebuffer.address + 2 * 24;
        *static_cast<unsigned *>(user) += pixel[0] == 0xFF && pixel[1] >= 0xFE;
        return true;
    };
    glow64_error error;
    if (!glow64_host_run(&desc, effect_main, &error)) std::puts(error.message);
    std::printf("%u white frames\n", white_frames);
    return white_frames == 3 && glow64_is_capture("RDPDUMP2", 8) && !glow64_is_rom("RDPDUMP2", 8) ? 0 : 1;
}
