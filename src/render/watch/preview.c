#include "render/watch/preview.h"

#include "image/page.h"
#include "io/text.h"
#include "process/child.h"

static const char style[] = "#picture > * { width: min(100%, 115vh); image-rendering: pixelated }"
                            "#problem { color: #f66; white-space: pre-wrap }";

bool glow64_write_preview(const char *page_path, const char *picture, const char *problem, glow64_error *error) {
    glow64_page page;
    glow64_page_begin(&page, glow64_file_name(picture));
    glow64_markup(page.out, "<pre id=problem>%s</pre><div id=picture data-name=\"%s\" data-version=\"%.2f\"></div>",
                  problem ? problem : "", glow64_file_name(picture), glow64_seconds());
    glow64_page_end(&page, style, glow64_watch_preview_js);
    return glow64_page_save(&page, page_path, error);
}
