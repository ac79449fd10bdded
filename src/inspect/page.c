#include "inspect/page.h"

#include "image/page.h"
#include "inspect/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

extern const char glow64_inspector_css[], glow64_inspector_js[];

static void write_time(FILE *out, const frame_audit *result) {
    const double field_ms = 1000.0 / 60, total = frame_audit_ms(result);
    const double scale = 100 / fmax(2.3 * field_ms, 1.05 * total);
    glow64_markup(out,
                  "<div id=\"time\"><p><strong>%.2f ms</strong> on a console, estimated: allows %u frames per "
                  "second, the CPU aside</p>",
                  total, frames_per_second(total));
    fprintf(
        out,
        "<div class=\"bar\"><i class=\"rdp\" style=\"width:%.2f%%\"></i><i class=\"rsp\" style=\"width:%.2f%%\"></i>",
        result->rdp_ms * scale, result->rsp_ms * scale);
    for (int fields = 1; fields <= 2; fields++)
        fprintf(out, "<b style=\"left:%.2f%%\">%d fps</b>", fields * field_ms * scale, 60 / fields);
    glow64_markup(
        out,
        "</div><p class=\"dim\"><i class=\"key rdp\"></i>RDP %.2f ms%s <i class=\"key rsp\"></i>RSP %.2f ms</p></div>",
        result->rdp_ms, result->extrapolated ? " (RGBA32 is extrapolated)" : "", result->rsp_ms);
}

static void write_action_link(FILE *out, const frame_record *record, uint32_t index) {
    glow64_markup(out, "<a href=\"#\" data-action=\"%u\">#%u %s</a>", index, index, record->actions[index].name);
}

static void write_warnings(FILE *out, const frame_record *record) {
    for (size_t i = 0; i < record->findings.count; i++) {
        char *message = glow64_finding_message(&record->findings.items[i]);
        glow64_markup(out, "<p class=\"warning\" data-hazard=\"%zu\"><span>%s</span></p>\n", i, message);
        free(message);
    }
}

static void write_surfaces(FILE *out, const frame_record *record) {
    fputs("<nav id=\"surfaces\">", out);
    for (int i = 0; i < record->surface_count; i++) {
        const glow64_framebuffer *layout = &record->surfaces[i].layout;
        surface_summary summary = summarize_surface(record, i);
        fprintf(
            out,
            "<button%s data-address=\"%u\" data-stride=\"%u\" data-width=\"%u\" data-height=\"%u\" data-bytes=\"%u\"",
            layout->width ? "" : " hidden", layout->address, layout->stride, layout->width, layout->height,
            layout->bytes_per_pixel);
        fprintf(out,
                " data-focus=\"%u\" data-reach=\"%u\" data-wrapped=\"%u\" data-headroom=\"%u\" data-mean=\"%.2f\" "
                "data-most=\"%u\">",
                record->surfaces[i].focus_row, record->reach, summary.wrapped, summary.least_headroom,
                summary.mean_draws, summary.most_draws);
        if (i == SCREEN) fputs("Screen", out);
        if (i != SCREEN) fprintf(out, "Surface %d", i);
        fprintf(out, " <small>%u&times;%u %s</small></button>", layout->width, layout->height,
                format_name(&record->surfaces[i]));
    }
    fputs("</nav>\n", out);
}

static void write_ranking(FILE *out, const frame_record *record, const ranking *list, bool by_line) {
    if (list->count == 0) return;
    fprintf(out, "<section><h2>Dearest %s</h2><table class=\"ranking\">", by_line ? "source lines" : "draws");
    for (const expense *item = list->items; item < list->items + list->count; item++) {
        const char *line = record->actions[item->action].line;
        fputs("<tr><td>", out);
        if (by_line)
            glow64_markup(out, "<a href=\"#\" data-action=\"%u\">%s</a> <span class=\"dim\">%u draw%s</span>",
                          item->action, line, item->draws, glow64_plural(item->draws));
        if (!by_line) write_action_link(out, record, item->action);
        if (!by_line && line) glow64_markup(out, " <span class=\"dim\">%s</span>", line);
        fprintf(out, "<td class=\"number dim\">%" PRIu64 " px<td class=\"number\">%.3f ms", item->pixels, item->ms);
        fprintf(out, "<td class=\"share\"><i class=\"rdp\" style=\"width:%.1f%%\"></i>",
                100 * item->ms / list->items[0].ms);
    }
    fputs("</table></section>\n", out);
}

bool write_page(const char *path, const char *source_name, frame_record *record, const pixel_choice *chosen,
                glow64_error *error) {
    char *title = glow64_format("%s, frame %u", source_name, record->index);
    glow64_page page;
    glow64_page_begin(&page, title);
    free(title);
    FILE *out = page.out;
    write_page_data(out, record, PAGE_HISTORY_BYTES); // first, as what follows says which rows it kept

    glow64_markup(out, "<header><h1>%s <span class=\"dim\">frame %u</span></h1>", source_name, record->index);
    write_time(out, &record->audit);
    fputs("</header>\n", out);
    write_warnings(out, record);

    fputs("<main><section id=\"picture\">", out);
    write_surfaces(out, record);
    fputs("<div id=\"view\"></div><p id=\"legend\"></p><nav id=\"maps\"></nav></section>\n<section id=\"history\"",
          out);
    if (chosen) fprintf(out, " data-chosen=\"%d %u %u\"", chosen->surface, chosen->at.x, chosen->at.y);
    glow64_markup(out, " data-fates=\"|%s|%s|%s\"></section></main>\n<div id=\"costs\">",
                  fate_text(GLOW64_PIXEL_UNCOVERED), fate_text(GLOW64_PIXEL_BEHIND), fate_text(GLOW64_PIXEL_CUT_OUT));
    ranking lines = dearest_lines(record), draws = dearest_draws(record);
    write_ranking(out, record, &lines, true);
    write_ranking(out, record, &draws, false);
    fputs("</div><section id=\"commands\"><h2>Commands <output></output>"
          "<input type=\"search\" placeholder=\"Filter\" aria-label=\"Filter the commands\"></h2>"
          "<div class=\"scroller\" tabindex=\"0\"><div></div></div></section>\n",
          out);
    glow64_page_end(&page, glow64_inspector_css, glow64_inspector_js);
    return glow64_page_save(&page, path, error);
}
