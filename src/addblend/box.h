#pragma once

#include <stdbool.h>

// Whole pixels; x1 and y1 are exclusive.
typedef struct {
    int x0, y0, x1, y1;
} addblend_box;

static inline addblend_box addblend_box_within(addblend_box box, int width, int height) {
    return (addblend_box){box.x0 > 0 ? box.x0 : 0, box.y0 > 0 ? box.y0 : 0, box.x1 < width ? box.x1 : width,
                          box.y1 < height ? box.y1 : height};
}

static inline bool addblend_box_is_empty(addblend_box box) { return box.x0 >= box.x1 || box.y0 >= box.y1; }
