// A ROM that shows one built-in scene. The builder defines its name and its first frame.
#include "catalog.h"

int main(void) {
    glow64_scene scene;
    return glow64_scene_find(GLOW64_SCENE, &scene) ? glow64_scene_program(&scene, GLOW64_FIRST_FRAME)() : 1;
}
