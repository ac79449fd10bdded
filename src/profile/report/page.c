// The page's markup. profile.js draws the chart, the timeline and the rankings from the JSON in it.
#include "profile/report/report.h"

#include "image/page.h"
#include "profile/report/summary.h"

#include <stdlib.h>

extern const char glow64_profile_css[], glow64_profile_js[];

bool glow64_profile_write_page(const glow64_profile *profile, const char *path, glow64_error *error) {
    glow64_profile_summary summary = glow64_summarize_profile(profile);
    char *title = glow64_format("%s: profile", profile->name),
         *conclusion = glow64_profile_conclusion(profile, &summary);
    glow64_page page;
    glow64_page_begin(&page, title);
    glow64_markup(page.out,
                  "<h1>%s <span class=\"dim\">%zu frame%s on a console</span></h1>\n<p id=\"conclusion\">%s</p>\n",
                  profile->name, profile->frame_count, glow64_plural(profile->frame_count), conclusion);
    free(conclusion);
    free(title);
    fputs("<section><h2>Frames <span id=\"key\"></span></h2>"
          "<canvas id=\"chart\" tabindex=\"0\" role=\"slider\" aria-label=\"The frame to look at\"></canvas>"
          "<p class=\"dim\">Click or drag to pick a frame; the arrow keys step. "
          "<button id=\"slowest\">Slowest frame</button></p></section>\n"
          "<section><h2 id=\"picked\"></h2><canvas id=\"timeline\"></canvas><p><output id=\"pointed\"></output></p>"
          "</section>\n<nav id=\"scope\"><button aria-pressed=\"true\">This frame</button> "
          "<button aria-pressed=\"false\">Mean of all frames</button></nav><div id=\"rankings\"></div>\n"
          "<script id=\"data\" type=\"application/json\">",
          page.out);
    glow64_profile_write_json(profile, GLOW64_JSON_FOR_PAGE, page.out);
    fputs("</script>\n", page.out);
    glow64_page_end(&page, glow64_profile_css, glow64_profile_js);
    return glow64_page_save(&page, path, error);
}
