// A step is what one action did to one pixel, as rows of words and the values that fill them. step.c alone chooses the
// rows and words them: the report and the page only put the values in.
#pragma once

#include "inspect/record/action.h"

#include <glow64/rdp.h>

typedef enum { ROW_PLAIN, ROW_DETAIL, ROW_WRAP, ROW_REJECTION } row_style;

// `text` marks the place of each value with its type's name in braces.
typedef struct {
    const char *label, *text;
    row_style style;
} row_wording;

typedef enum {
    VALUE_NUMBER,
    VALUE_COLOR,   // as (r, g, b) or (r, g, b, a)
    VALUE_COLOR5,  // the same, of 5 bits each
    VALUE_STORED,  // no bytes: the top 5 bits of each channel of the step's latest colour
    VALUE_WORD,    // an index into step_words
    VALUE_FORMULA, // an index into the action's formulas
    VALUE_PIXEL,   // a surface, x and y
} value_kind;

// Some colours nearly always follow from the values before them. Their bytes hold only the difference from that guess,
// which is exact and compresses to almost nothing.
typedef enum {
    GUESS_NONE,
    GUESS_LAST_COLOR, // the step's latest colour, or black
    GUESS_BLEND,      // (p * a + q * b) / whole, from the ten numbers before it: p, a, whole, q, b and whole
} value_guess;

// `count` little-endian numbers of `bytes` each. Those of two bytes are signed.
typedef struct {
    const char *name;
    value_kind kind;
    uint8_t count, bytes;
    value_guess guess;
} value_type;

// Each ends with an entry of zeros. Row 0 is not used.
extern const row_wording step_rows[];
extern const value_type step_value_types[];
extern const char *const step_words[];

// What a history says where it has no steps to show.
typedef struct {
    const char *untouched, *not_kept, *source_not_kept;
} history_wording;

extern const history_wording history_words;

enum { STEP_MAX_ROWS = 40, STEP_MAX_BYTES = 256 };

// Indices into step_rows, and then zeros.
typedef struct {
    uint8_t rows[STEP_MAX_ROWS];
} step_shape;

typedef struct {
    step_shape shape;
    unsigned row_count, size;
    uint8_t values[STEP_MAX_BYTES];
} step;

typedef enum { SOURCE_NONE, SOURCE_CLAMPED, SOURCE_OTHER } source_kind;

// What the RSP or the CPU did to a pixel. Channels are as stored: 5 bits in a 16-bit image.
typedef struct {
    source_kind source_kind; // SOURCE_CLAMPED: the result is min(source, 31)
    pixel_choice source;     // the 32-bit pixel that it was made from
    uint8_t scale;           // how many pixels across that one is spread over
    bool was_read;           // `before` is known, and may have a part in the result
    uint8_t before[3], source_color[3], after[3];
} rewrite;

// A draw's step in its colour image, and in its depth image.
void step_of_draw(step *made, const action *draw, pixel_format format, const glow64_rdp_pixel *pixel);
void step_of_depth(step *made, const glow64_rdp_pixel *pixel);
void step_of_rewrite(step *made, pixel_format format, const rewrite *change);

// A row's text in pieces. Returns the type of the value that follows the first `*length` characters of `*text`, or NULL
// at its end, and moves `*text` past both.
const value_type *step_next_value(const char **text, size_t *length);

// Reads a step's values in order. Set `bytes`.
typedef struct {
    const uint8_t *bytes;
    int32_t numbers[STEP_MAX_BYTES], color[4]; // all so far, and the latest colour
    unsigned count;
} step_reader;

// Returns the next value's numbers.
const int32_t *step_read_value(step_reader *reader, const value_type *type);
