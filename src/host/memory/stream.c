#include "host/memory/stream.h"

#include "host/context.h"
#include "host/memory/queue.h"
#include "host/memory/sharing.h"
#include "host/system/libc.h"
#include "order/widths.h"

#include "base/bits.h"
#include "rdp/commands/footprint.h"

#include <rdpq.h>

// Where libdragon points an image that is not set: past the end of memory.
enum { NO_IMAGE = GLOW64_RDRAM_8MIB };

static struct stream {
    glow64_host_image images[GLOW64_IMAGE_KINDS];
    uint32_t addresses[GLOW64_IMAGE_KINDS]; // that the RDP was last given
    rdp_state state;
    // What the mirror already knows that draws use, so that most of them need not tell it.
    struct targets {
        uint32_t generation;
        uint16_t left, top, right, bottom; // in pixels; the last two are exclusive
        uint8_t depth_modes;
    } targets;
} stream;

void glow64_stream_reset(void) { stream = (struct stream){0}; }

static void send_image(const glow64_host_image *image, uint32_t address) {
    uint64_t layout = glow64_field(image->format, 51, 5) | glow64_field(image->row_pixels - 1, 32, 10);
    uint64_t word =
        glow64_command(RDP_SET_TEXTURE_IMAGE + image->kind, (image->kind == GLOW64_DEPTH_IMAGE ? 0 : layout) | address);
    glow64_queue_words(&word, 1);
    stream.addresses[image->kind] = address;
}

static glow64_area area_of(const glow64_host_image *image) {
    return (glow64_area){image->pixels, image->row_bytes, TEX_FORMAT_PIX2BYTES(image->format, image->row_pixels),
                         image->rows, image->word};
}

void glow64_stream_image(const glow64_host_image *given) {
    glow64_host_image *image = &stream.images[given->kind];
    *image = *given;
    // A palette, or an image that did not come through surface_make, may be an array of bytes.
    if (glow64_following_widths && image->pixels && image->word > 1 &&
        glow64_number_width(*glow64_state_of(image->pixels)) == 1)
        image->pixels =
            glow64_share_pixels(image->pixels, glow64_run_length(image->pixels, GLOW64_RDRAM_8MIB), image->word);
    if (image->kind != GLOW64_TEXTURE_IMAGE) stream.targets = (struct targets){0};
    glow64_area area = area_of(image);
    send_image(image, image->pixels ? glow64_mirror_place(&area, image->kind == GLOW64_COLOR_IMAGE) : NO_IMAGE);
}

// Places an image again, and tells the RDP if it has moved.
static void refresh(const glow64_host_image *image, const glow64_area *area, bool written) {
    uint32_t address = glow64_mirror_place(area, written);
    if (address == stream.addresses[image->kind]) return;
    glow64_queue_words(&(uint64_t){glow64_command(RDP_SYNC_PIPE, 0)}, 1);
    send_image(image, address);
}

static void before_load(uint64_t word) {
    const glow64_host_image *image = &stream.images[GLOW64_TEXTURE_IMAGE];
    if (!image->pixels) glow64_host_fail("a texture is loaded from no image, or from a placeholder with no address");
    glow64_area area = area_of(image), part = area;

    rdp_load_area texels = glow64_rdp_load_area_of(word);
    if (!texels.columns || !texels.rows || texels.x < 0) return;
    uint32_t offset = texels.y * area.stride + texels.x * TEX_FORMAT_BITDEPTH(image->format) / 8;
    part.start += offset;
    part.rows = texels.rows;
    part.row_bytes = TEX_FORMAT_PIX2BYTES(image->format, texels.columns);
    if (!area.rows) {
        area.rows = 1;
        area.row_bytes = offset + (part.rows - 1) * area.stride + part.row_bytes;
    }
    if (rdp_opcode_of(word) != RDP_LOAD_TLUT) part.row_bytes = (part.row_bytes + 7) & ~7U; // TMEM's words
    refresh(image, &area, false);
    glow64_mirror_use(&area, part, false);
}

static glow64_area target_area(const glow64_host_image *image, struct targets targets) {
    const glow64_host_image *color = &stream.images[GLOW64_COLOR_IMAGE];
    uint32_t word = image == color ? glow64_format_word(color->format) : 2, stride = color->row_pixels * word;
    const uint8_t *corner = image->pixels ? image->pixels + targets.top * stride + targets.left * word : NULL;
    return (glow64_area){corner, (targets.right - targets.left) * word, stride, targets.bottom - targets.top, word};
}

// For a draw that reads its target. One row shows whether that was ever cleared.
static void require_cleared(const glow64_area *part) {
    if (glow64_has_freed() && !glow64_mirror_being_drawn(part)) glow64_require_set(part->start, part->row_bytes);
}

static void use_targets(struct targets targets) {
    const glow64_host_image *color = &stream.images[GLOW64_COLOR_IMAGE], *depth = &stream.images[GLOW64_DEPTH_IMAGE];
    bool has_depth = targets.depth_modes && depth->pixels, writes_depth = targets.depth_modes & SOM_Z_WRITE;
    glow64_area color_part = target_area(color, targets), depth_part = target_area(depth, targets);
    targets.left = targets.top = 0;
    glow64_area color_area = color->rows ? area_of(color) : target_area(color, targets);
    glow64_area depth_area = depth->rows ? area_of(depth) : target_area(depth, targets);

    bool blends =
        stream.state.modes.cycle_type < CYCLE_COPY && stream.state.modes.force_blend && stream.state.modes.image_read;
    if (blends) require_cleared(&color_part);
    if (has_depth && targets.depth_modes & SOM_Z_COMPARE) require_cleared(&depth_part);
    // Placing one can move the other, if they are neighbours in the program's own memory.
    if (has_depth) glow64_mirror_place(&depth_area, writes_depth);
    refresh(color, &color_area, true);
    if (has_depth) refresh(depth, &depth_area, writes_depth);
    glow64_mirror_use(&color_area, color_part, true);
    if (has_depth) glow64_mirror_use(&depth_area, depth_part, writes_depth);
}

static bool covers(struct targets known, struct targets next) {
    return known.left <= next.left && known.top <= next.top && known.right >= next.right &&
           known.bottom >= next.bottom && !(next.depth_modes & ~known.depth_modes);
}

// `bottom` is in quarters of a pixel.
static void before_draw(int32_t bottom) {
    const glow64_host_image *color = &stream.images[GLOW64_COLOR_IMAGE];
    if (!color->pixels) return;
    // Fill and copy mode include the far edges, and have no depth.
    const rdp_modes *modes = &stream.state.modes;
    bool inclusive = modes->cycle_type >= CYCLE_COPY;
    int32_t scissor_right = stream.state.scissor.bottom_right.x, scissor_bottom = stream.state.scissor.bottom_right.y;
    int32_t rows = (min32(inclusive ? bottom | 3 : bottom, scissor_bottom) + 3) / 4;
    if (color->rows && rows > color->rows)
        glow64_host_fail("a draw reaches row %d of a surface of %d rows, and on a console overwrites other memory: "
                         "the scissor is larger than the surface",
                         rows - 1, color->rows);

    struct targets targets = {.left = stream.state.scissor.top_left.x / 4,
                              .top = stream.state.scissor.top_left.y / 4,
                              .right = (scissor_right + 3 + inclusive) / 4,
                              .bottom = (scissor_bottom + 3) / 4,
                              .depth_modes =
                                  inclusive ? 0 : modes->depth_test * SOM_Z_COMPARE | modes->depth_write * SOM_Z_WRITE};
    if (color->rows) targets.bottom = min32(targets.bottom, color->rows);
    bool follows_a_draw = stream.targets.right && stream.targets.generation == glow64_mirror_generation;
    if (follows_a_draw && covers(stream.targets, targets)) return;
    // One scissor saves copying the rest of the image. Many could copy more than all of it.
    if (follows_a_draw || targets.left >= targets.right || targets.top >= targets.bottom) {
        targets.left = targets.top = 0;
        targets.right = max32(targets.right, color->row_bytes / glow64_format_word(color->format));
        if (color->rows) targets.bottom = color->rows;
    }
    use_targets(targets);
    stream.targets = targets;
    stream.targets.generation = glow64_mirror_generation;
}

void glow64_stream_command(const uint64_t *words, size_t count) {
    uint64_t word = words[0];
    switch ((unsigned)rdp_opcode_of(word)) {
    case RDP_TRIANGLE ... RDP_TRIANGLE | TRIANGLE_SHADE | TRIANGLE_TEXTURE | TRIANGLE_DEPTH:
        before_draw(sign_extend(bit_field(word, 32, 14), 14));
        break;
    case RDP_TEXTURE_RECTANGLE:
    case RDP_TEXTURE_RECTANGLE_FLIP:
    case RDP_FILL_RECTANGLE: before_draw(bit_field(word, 32, 12)); break;
    case RDP_LOAD_TLUT:
    case RDP_LOAD_BLOCK:
    case RDP_LOAD_TILE: before_load(word); break;
    case RDP_SET_OTHER_MODES:
    case RDP_SET_SCISSOR: glow64_rdp_state_apply(&stream.state, word); break;
    default: break;
    }
    glow64_queue_words(words, count);
}
