#include "inspect/page/page.h"

#include "image/page.h"
#include "inspect/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

extern const char glow64_page_inspector_css[], glow64_page_data_js[], glow64_page_picture_js[],
    glow64_page_history_js[], glow64_page_commands_js[], glow64_page_start_js[];

static void write_time(FILE *out, const frame_record *record) {
    frame_cost cost = cost_of_frame(record);
    fputs("<div id=\"time\"><p>Estimated on a console: ", out);
    if (cost.whole_ms > 0) glow64_markup(out, "<i class=\"key cpu\"></i>CPU <b>%.2f ms</b> ", cost.cpu_ms);
    glow64_markup(out, "<i class=\"key rsp\"></i>RSP <b>%.2f ms</b> <i class=\"key rdp\"></i>RDP <b>%.2f ms</b>%s</p>",
                  cost.rsp_ms, cost.rdp_ms, record->audit.extrapolated ? " (RGBA32 is extrapolated)" : "");
    glow64_markup(out, "<p class=\"dim verdict\">%s</p></div>", cost.verdict);
}

static void write_picture(FILE *out) {
    fputs("<section id=\"picture\"><div class=\"tools\"><nav id=\"surfaces\"></nav><nav id=\"zoom\"></nav></div>"
          "<div id=\"view\"><button id=\"outlined\" title=\"Remove the outline (Escape)\" hidden></button></div>"
          "<p id=\"legend\"></p><div class=\"tools\"><p id=\"readout\"></p>"
          "<button id=\"brighten\" title=\"Shows a layer that was drawn at 1/8 at its full intensity\">"
          "Brighten &times;8</button></div><nav id=\"maps\"></nav></section>\n",
          out);
}

static void write_history(FILE *out, const pixel_choice *chosen) {
    glow64_markup(
        out,
        "<section id=\"history\" aria-busy=\"true\" data-band-rows=\"%u\" data-untouched=\"%s\" data-not-kept=\"%s\" "
        "data-source-not-kept=\"%s\"",
        (unsigned)BAND_ROWS, history_words.untouched, history_words.not_kept, history_words.source_not_kept);
    if (chosen) fprintf(out, " data-chosen=\"%d %u %u\"", chosen->surface, chosen->at.x, chosen->at.y);
    fputs("><h2></h2><div class=\"steps\" tabindex=\"0\"></div></section>\n", out);
}

static void write_expense(FILE *out, const frame_record *record, const expense *item, bool by_line) {
    if (by_line) {
        glow64_markup(out, "<a href=\"#\" data-line=\"%u\">%s</a>", item->index, line_text(record, item->index));
        if (item->draws)
            glow64_markup(out, " <span class=\"dim\">%u draw%s</span>", item->draws, glow64_plural(item->draws));
    } else {
        const action *done = &record->actions[item->index];
        glow64_markup(out, "<a href=\"#\" data-action=\"%u\">#%u %s</a> <span class=\"dim\">%s</span>", item->index,
                      item->index, done->name, line_text(record, done->line));
    }
    fprintf(out, "<td class=\"number dim\">%" PRIu64 "<td class=\"number\">%.3f<td class=\"number\">%.3f", item->pixels,
            item->rdp_ms, item->rsp_ms);
}

static void write_ranking(FILE *out, const frame_record *record, const ranking *list, bool by_line) {
    if (list->count == 0) return;
    fprintf(out,
            "<div class=\"tab\" data-name=\"Slowest %s\"><table class=\"ranking\"><tr class=\"dim\"><th><th "
            "class=\"number\">pixels<th class=\"number\">RDP ms<th class=\"number\">RSP ms<th>",
            by_line ? "lines" : "draws");
    double scale = 100 / fmax(list->items[0].rdp_ms + list->items[0].rsp_ms, 1e-6);
    for (const expense *item = list->items; item < list->items + list->count; item++) {
        fputs("<tr><td>", out);
        write_expense(out, record, item, by_line);
        fprintf(out,
                "<td class=\"share\"><i class=\"rdp\" style=\"width:%.1f%%\"></i><i class=\"rsp\" "
                "style=\"width:%.1f%%\"></i>",
                scale * item->rdp_ms, scale * item->rsp_ms);
    }
    fputs("</table></div>\n", out);
}

static void write_warnings(FILE *out, const frame_record *record) {
    if (!record->frame_findings) return;
    fprintf(out, "<div class=\"tab\" id=\"warnings\" data-name=\"Warnings (%d)\">",
            __builtin_popcountll(record->frame_findings));
    for (uint64_t rest = record->frame_findings; rest; rest &= rest - 1) {
        unsigned index = __builtin_ctzll(rest);
        const glow64_finding *finding = &record->findings.items[index];
        char *message = glow64_finding_message(finding);
        glow64_markup(out, "<p class=\"warning%s\" data-finding=\"%u\" data-text=\"%s\">%s%s </p>",
                      finding->fails ? " fails" : "", index, finding->text, finding->fails ? "" : "note: ", message);
        free(message);
    }
    fputs("</div>\n", out);
}

static void write_lists(FILE *out, const frame_record *record) {
    fputs("<section id=\"lists\"><div class=\"tools\"><nav id=\"tabs\"></nav><output></output>"
          "<input type=\"search\" placeholder=\"Filter\" title=\"Words that must all match, as in: triangle main.c:20, "
          "wraps, #653\" aria-label=\"Filter the "
          "commands\"></div>"
          "<div class=\"tab\" id=\"commands\" data-name=\"Commands\" tabindex=\"0\" role=\"listbox\" "
          "aria-label=\"Commands\"><div></div></div>\n",
          out);
    ranking lines = slowest_lines(record), draws = slowest_draws(record);
    write_ranking(out, record, &lines, true);
    write_ranking(out, record, &draws, false);
    write_warnings(out, record);
    fputs("</section>\n", out);
}

bool write_page(const char *path, const char *source_name, const frame_record *record, const pixel_choice *chosen,
                glow64_error *error) {
    char *title = glow64_format("%s, frame %u", source_name, record->index);
    glow64_page page;
    glow64_page_begin(&page, title);
    free(title);
    glow64_markup(page.out, "<header><h1>%s <span class=\"dim\">frame %u</span></h1>", source_name, record->index);
    write_time(page.out, record);
    fputs("</header>\n", page.out);
    write_picture(page.out);
    write_history(page.out, chosen);
    write_lists(page.out, record);
    write_page_data(page.out, record);

    char *script = glow64_format("%s%s%s%s%s", glow64_page_data_js, glow64_page_picture_js, glow64_page_history_js,
                                 glow64_page_commands_js, glow64_page_start_js);
    glow64_page_end(&page, glow64_page_inspector_css, script);
    free(script);
    return glow64_page_save(&page, path, error);
}
