#include "golden/verdict.h"

#include <stdlib.h>

enum { LISTED_STRAYS = 8 };

static bool over_budget(const glow64_case *owner, const glow64_check *check) {
    return owner->suite->budget_ms > 0 && frame_audit_ms(&check->audit) > owner->suite->budget_ms;
}

glow64_verdict glow64_check_verdict(const glow64_case *owner, const glow64_check *check) {
    switch (check->outcome) {
    case GLOW64_NOT_SHOWN: return owner->played ? GLOW64_FAILURE : GLOW64_SKIP;
    case GLOW64_UNREADABLE: return GLOW64_ERROR;
    case GLOW64_MATCHED: return over_budget(owner, check) ? GLOW64_FAILURE : GLOW64_PASS;
    case GLOW64_UPDATED:
    case GLOW64_ADDED: return over_budget(owner, check) ? GLOW64_FAILURE : GLOW64_CHANGE;
    default: return GLOW64_FAILURE;
    }
}

glow64_tally glow64_tally_cases(const glow64_case *cases, size_t count) {
    glow64_tally tally = {0};
    for (const glow64_case *each = cases; each < cases + count; each++) {
        for (size_t i = 0; i < each->check_count; i++) tally.counts[glow64_check_verdict(each, &each->checks[i])]++;
        tally.counts[GLOW64_ERROR] += !each->played;
        tally.total += each->check_count + !each->played;
    }
    return tally;
}

bool glow64_check_has_picture(const glow64_check *check, glow64_picture_role role) {
    if (!check->has_pictures) return false;
    if (role == GLOW64_EXPECTED) return glow64_differs(&check->difference);
    return role == GLOW64_ACTUAL || check->difference.pixels > 0;
}

// Replaces `*text` with itself, the separator unless it was NULL, and `more`, which it frees.
static void append(char **text, const char *separator, char *more) {
    char *joined = glow64_format("%s%s%s", *text ? *text : "", *text ? separator : "", more);
    free(*text);
    free(more);
    *text = joined;
}

static char *outcome_message(const glow64_case *owner, const glow64_check *check) {
    switch (check->outcome) {
    case GLOW64_NOT_SHOWN:
        if (!owner->played) return glow64_format("not reached");
        return glow64_format("the source ends after %u frame%s%s%s", owner->shown, glow64_plural(owner->shown),
                             check->on_disk ? ", so it no longer makes " : "", check->on_disk ? check->golden : "");
    case GLOW64_NO_GOLDEN: return glow64_format("there is no golden %s", check->golden);
    case GLOW64_UNREADABLE: return glow64_format("%s", owner->unreadable[check - owner->checks].message);
    case GLOW64_ADDED: return glow64_format("added %s", check->golden);
    case GLOW64_UPDATED: {
        char *message = glow64_format("updated %s", check->golden);
        if (glow64_differs(&check->difference)) append(&message, ": ", glow64_describe_difference(&check->difference));
        return message;
    }
    default: return glow64_describe_difference(&check->difference);
    }
}

static char *time_message(const frame_audit *time) {
    return glow64_format("an estimated %.1f ms on a console (RDP %.1f%s, RSP %.1f)", frame_audit_ms(time), time->rdp_ms,
                         time->extrapolated ? ", extrapolated for 32 bits" : "", time->rsp_ms);
}

char *glow64_check_message(const glow64_case *owner, const glow64_check *check) {
    char *message = outcome_message(owner, check);
    if (!over_budget(owner, check)) return message;
    append(&message, "; ", glow64_format("it is over the budget of %g ms", owner->suite->budget_ms));
    append(&message, ", at ", time_message(&check->audit));
    return message;
}

char *glow64_tally_message(const glow64_tally *tally) {
    static const char *const words[GLOW64_VERDICTS] = {"passed", "written", "failed", "error", "not reached"};
    char *message = NULL;
    for (glow64_verdict verdict = 0; verdict < GLOW64_VERDICTS; verdict++) {
        size_t count = tally->counts[verdict];
        if (count || verdict == GLOW64_PASS || verdict == GLOW64_FAILURE)
            append(
                &message, ", ",
                glow64_format("%zu %s%s", count, words[verdict], verdict == GLOW64_ERROR ? glow64_plural(count) : ""));
    }
    return message;
}

void glow64_case_notes(const glow64_case *done, glow64_strings *notes) {
    const glow64_check *slowest = done->checks;
    for (size_t i = 0; i < done->check_count; i++)
        if (frame_audit_ms(&done->checks[i].audit) > frame_audit_ms(&slowest->audit)) slowest = &done->checks[i];
    if (done->suite->budget_ms <= 0 || slowest->outcome == GLOW64_NOT_SHOWN || over_budget(done, slowest)) return;
    char *note = glow64_format("the slowest frame of %s is %u", done->source->name, slowest->frame);
    append(&note, ", at ", time_message(&slowest->audit));
    glow64_strings_take(notes, note);
}

void glow64_suite_notes(const glow64_suite *suite, glow64_strings *notes) {
    glow64_describe_rules(&suite->rules, notes);
    size_t count = suite->strays.count;
    if (!count) return;
    char *note =
        glow64_format("no source in this run makes %zu golden%s in %s", count, glow64_plural(count), suite->goldens);
    for (size_t i = 0; i < count && i <= LISTED_STRAYS; i++)
        append(&note, i ? ", " : ": ", glow64_format("%s", i < LISTED_STRAYS ? suite->strays.items[i] : "..."));
    glow64_strings_take(notes, note);
}
