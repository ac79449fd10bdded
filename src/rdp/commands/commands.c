#include "rdp/commands/commands.h"

#include <glow64/rdp.h>

size_t glow64_rdp_command_length(uint64_t first_word) { return rdp_command_length(rdp_opcode_of(first_word)); }

const char *glow64_rdp_command_name(uint64_t first_word) {
    static const char *const names[64] = {
        [RDP_NO_OP] = "No Op",
        [RDP_TRIANGLE] = "Triangle",
        [RDP_TRIANGLE | TRIANGLE_DEPTH] = "Depth Triangle",
        [RDP_TRIANGLE | TRIANGLE_TEXTURE] = "Texture Triangle",
        [RDP_TRIANGLE | TRIANGLE_TEXTURE | TRIANGLE_DEPTH] = "Texture Depth Triangle",
        [RDP_TRIANGLE | TRIANGLE_SHADE] = "Shade Triangle",
        [RDP_TRIANGLE | TRIANGLE_SHADE | TRIANGLE_DEPTH] = "Shade Depth Triangle",
        [RDP_TRIANGLE | TRIANGLE_SHADE | TRIANGLE_TEXTURE] = "Shade Texture Triangle",
        [RDP_TRIANGLE | TRIANGLE_SHADE | TRIANGLE_TEXTURE | TRIANGLE_DEPTH] = "Shade Texture Depth Triangle",
        [RDP_TEXTURE_RECTANGLE] = "Texture Rectangle",
        [RDP_TEXTURE_RECTANGLE_FLIP] = "Texture Rectangle Flip",
        [RDP_SYNC_LOAD] = "Sync Load",
        [RDP_SYNC_PIPE] = "Sync Pipe",
        [RDP_SYNC_TILE] = "Sync Tile",
        [RDP_SYNC_FULL] = "Sync Full",
        [RDP_SET_KEY_GB] = "Set Key GB",
        [RDP_SET_KEY_R] = "Set Key R",
        [RDP_SET_CONVERT] = "Set Convert",
        [RDP_SET_SCISSOR] = "Set Scissor",
        [RDP_SET_PRIM_DEPTH] = "Set Primitive Depth",
        [RDP_SET_OTHER_MODES] = "Set Other Modes",
        [RDP_LOAD_TLUT] = "Load TLUT",
        [RDP_SET_TILE_SIZE] = "Set Tile Size",
        [RDP_LOAD_BLOCK] = "Load Block",
        [RDP_LOAD_TILE] = "Load Tile",
        [RDP_SET_TILE] = "Set Tile",
        [RDP_FILL_RECTANGLE] = "Fill Rectangle",
        [RDP_SET_FILL_COLOR] = "Set Fill Color",
        [RDP_SET_FOG_COLOR] = "Set Fog Color",
        [RDP_SET_BLEND_COLOR] = "Set Blend Color",
        [RDP_SET_PRIM_COLOR] = "Set Primitive Color",
        [RDP_SET_ENV_COLOR] = "Set Environment Color",
        [RDP_SET_COMBINE] = "Set Combine",
        [RDP_SET_TEXTURE_IMAGE] = "Set Texture Image",
        [RDP_SET_DEPTH_IMAGE] = "Set Depth Image",
        [RDP_SET_COLOR_IMAGE] = "Set Color Image",
    };
    const char *name = names[rdp_opcode_of(first_word)];
    return name ? name : "Unused Opcode";
}
