#include "catalog.h"
#include "cli/options/options.h"

#include <stdio.h>

exit_status command_list(int argc, char **argv) {
    cli_parse(&(cli_syntax){"", "Names the built-in scenes, one per line.", (cli_option[]){{0}}, 0, 0}, argc, argv);
    glow64_scene scene;
    for (size_t i = 0; glow64_scene_listed(i, &scene); i++) printf("%-24s %s\n", scene.name, scene.summary);
    return STATUS_OK;
}
