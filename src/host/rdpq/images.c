// The colour, depth and texture images, by surface, by placeholder and by PhysicalAddr.
#include "host/rdpq/images.h"

#include "host/context.h"
#include "host/rdpq/kernel.h"
#include "host/rdpq/steps.h"

#include "base/bits.h"

// A PhysicalAddr is the number of a window of the host's memory, counted from 1, and an offset into it. Pointers lie in
// the lower half of their window, which leaves room to add any offset that the console's memory allows.
enum { LOOKUP_SLOTS = 16, WINDOW_BITS = 24, WINDOW_STEP = 1 << (WINDOW_BITS - 1), MOST_WINDOWS = 255 };

static struct images {
    const uint8_t *lookup[LOOKUP_SLOTS];
    const uint8_t *windows[MOST_WINDOWS];
    unsigned window_count;
} images;

void glow64_images_reset(void) { images = (struct images){0}; }

phys_addr_t PhysicalAddr(const volatile void *pointer) {
    if (!pointer) return 0;
    uint32_t offset = (uintptr_t)pointer % WINDOW_STEP;
    const uint8_t *base = (const uint8_t *)pointer - offset;
    unsigned window = 0;
    while (window < images.window_count && images.windows[window] != base) window++;
    if (window == MOST_WINDOWS) glow64_host_fail("PhysicalAddr was given more memory than a console has");
    if (window == images.window_count) images.windows[images.window_count++] = base;
    return (window + 1) << WINDOW_BITS | offset;
}

static const uint8_t *pointer_of(phys_addr_t address) {
    unsigned window = address >> WINDOW_BITS;
    if (!window || window > images.window_count)
        glow64_host_refuse("an image's address, 0x%08X, is not a whole result of PhysicalAddr: the host has no fixed "
                           "addresses",
                           address);
    return images.windows[window - 1] + bit_field(address, 0, WINDOW_BITS);
}

typedef struct {
    glow64_host_image image;
    uint8_t slot;    // unless 0, the pixels are not known until the step runs:
    uint32_t offset; // they lie this far after that lookup address
} image_change;

static void run_image(const void *payload) {
    const image_change *change = payload;
    glow64_host_image image = change->image;
    if (change->slot && images.lookup[change->slot]) image.pixels = images.lookup[change->slot] + change->offset;
    glow64_stream_image(&image);
    if (image.kind == GLOW64_COLOR_IMAGE) glow64_send_fill_color(image.format);
}

void glow64_run_raw_image(uint64_t word) {
    glow64_host_image image = {.kind = rdp_opcode_of(word) - RDP_SET_TEXTURE_IMAGE,
                               .pixels = pointer_of((uint32_t)word),
                               .format = bit_field(word, 51, 5),
                               .row_pixels = bit_field(word, 32, 10) + 1};
    image.word = image.kind == GLOW64_DEPTH_IMAGE ? 2 : glow64_format_word(image.format);
    glow64_stream_image(&image);
}

typedef struct {
    uint8_t slot;
    const uint8_t *address;
} lookup_change;

static void run_lookup(const void *payload) {
    const lookup_change *change = payload;
    images.lookup[change->slot] = change->address;
}

void rdpq_set_lookup_address(uint8_t index, void *address) {
    assertf(index > 0 && index < LOOKUP_SLOTS, "Lookup address index out of range [1,15]: %d", index);
    assertf(!glow64_host_in_block(),
            "libdragon loses a lookup address that is set inside a block: set it before running the block");
    SUBMIT(run_lookup, lookup_change, index, address);
}

// The image for a surface, or for a placeholder, whose buffer is then an offset.
static image_change change_to(glow64_image_kind kind, const surface_t *surface) {
    glow64_area area = glow64_surface_area(surface);
    tex_format_t format = surface_get_format(surface);
    image_change change = {.slot = surface_get_placeholder_index(surface),
                           .image = {.kind = kind,
                                     .format = format,
                                     .row_pixels = TEX_FORMAT_BYTES2PIX(format, surface->stride),
                                     .row_bytes = area.row_bytes,
                                     .rows = area.rows,
                                     .word = area.word}};
    if (change.slot)
        change.offset = (uintptr_t)surface->buffer;
    else
        change.image.pixels = surface->buffer;
    return change;
}

static image_change raw_change(glow64_image_kind kind, uint8_t index, uint32_t offset, surface_t layout) {
    assertf(index < LOOKUP_SLOTS, "Lookup address index out of range [0,15]: %d", index);
    image_change change = change_to(kind, &layout);
    change.slot = index;
    change.offset = offset;
    if (!index) change.image.pixels = pointer_of(offset);
    return change;
}

static void submit_image(image_change change) {
    glow64_will_change(AUTOSYNC_PIPE);
    glow64_submit(run_image, &change, sizeof change);
}

static void submit_color_image(image_change change) {
    tex_format_t format = change.image.format;
    assertf(format == FMT_RGBA32 || format == FMT_RGBA16 || format == FMT_I8 || format == FMT_CI8,
            "Image format is not supported as color image: %s\nIt must be FMT_RGBA32, FMT_RGBA16, FMT_I8 or FMT_CI8",
            tex_format_name(format));
    submit_image(change);
    if (glow64_rdpq_configured(RDPQ_CFG_AUTOSCISSOR))
        rdpq_set_scissor(0, 0, TEX_FORMAT_BYTES2PIX(format, change.image.row_bytes), change.image.rows);
}

void rdpq_set_color_image(const surface_t *surface) {
    if (!surface) {
        submit_image((image_change){.image = {.kind = GLOW64_COLOR_IMAGE, .format = FMT_I8, .row_pixels = 8}});
        rdpq_set_scissor(0, 0, 1, 0);
        return;
    }
    assertf((uintptr_t)surface->buffer % 64 == 0,
            "buffer pointer is not aligned to 64 bytes, so it cannot be used as RDP color image");
    assertf(surface->buffer, "a surface with no buffer, or a placeholder, cannot be the color image");
    submit_color_image(change_to(GLOW64_COLOR_IMAGE, surface));
}

void rdpq_set_color_image_raw(uint8_t index, uint32_t offset, tex_format_t format, uint32_t width, uint32_t height,
                              uint32_t stride) {
    submit_color_image(
        raw_change(GLOW64_COLOR_IMAGE, index, offset, surface_make(NULL, format, width, height, stride)));
}

void rdpq_set_z_image(const surface_t *surface) {
    if (!surface) {
        submit_image((image_change){.image = {.kind = GLOW64_DEPTH_IMAGE}});
        return;
    }
    assertf(TEX_FORMAT_BITDEPTH(surface_get_format(surface)) == 16,
            "the format of the Z-buffer surface must be 16-bit (RGBA16, IA16)");
    assertf((uintptr_t)surface->buffer % 64 == 0,
            "buffer pointer is not aligned to 64 bytes, so it cannot be used as RDP Z image");
    assertf(surface->buffer, "a surface with no buffer, or a placeholder, cannot be the Z image");
    submit_image(change_to(GLOW64_DEPTH_IMAGE, surface));
}

void rdpq_set_z_image_raw(uint8_t index, uint32_t offset) {
    submit_image(raw_change(GLOW64_DEPTH_IMAGE, index, offset, surface_make_linear(NULL, FMT_RGBA16, 0, 0)));
}

static void submit_texture_image(image_change change) {
    assertf(change.image.row_pixels <= 1024, "Texture width out of range [1,1024]: %d", change.image.row_pixels);
    assertf(change.image.rows <= 1024, "Texture height out of range [1,1024]: %d", change.image.rows);
    submit_image(change);
}

void glow64_set_texture_image_as(const surface_t *surface, tex_format_t format) {
    image_change change = change_to(GLOW64_TEXTURE_IMAGE, surface);
    change.image.format = format;
    change.image.row_pixels = TEX_FORMAT_BYTES2PIX(format, surface->stride);
    submit_texture_image(change);
}

void rdpq_set_texture_image(const surface_t *surface) {
    tex_format_t format = surface_get_format(surface);
    unsigned past_16 = (uintptr_t)surface->buffer % 16;
    assertf(past_16 == 0 || past_16 >= 8 || TEX_FORMAT_BITDEPTH(format) == 4,
            "texture buffer address %p is misaligned and can cause RDP crashes; please use 8-bytes alignment",
            surface->buffer);
    glow64_set_texture_image_as(surface, format);
}

void rdpq_set_texture_image_raw(uint8_t index, uint32_t offset, tex_format_t format, uint16_t width, uint16_t height) {
    submit_texture_image(
        raw_change(GLOW64_TEXTURE_IMAGE, index, offset, surface_make_linear(NULL, format, width, height)));
}
