#include "image/screenshot/grid.h"

#include "base/bits.h"
#include "io/text.h"

#include <math.h>
#include <stdlib.h>

// The pixels that a cell touches, of which the first and the last may count only in part.
typedef struct {
    double start, end;
    int first, last;
} extent;

static extent extent_of(glow64_ruler ruler, int cell, uint32_t size) {
    const double start = ruler.start + cell * ruler.step, end = start + ruler.step;
    return (extent){.start = start,
                    .end = end,
                    .first = (int)fmin(fmax(floor(start), 0), size),
                    .last = (int)fmax(fmin(ceil(end), size), 0) - 1};
}

static float share_of(extent cell, int pixel) {
    return ((pixel + 1 < cell.end ? pixel + 1 : cell.end) - (pixel > cell.start ? pixel : cell.start)) /
           (cell.end - cell.start);
}

glow64_grid glow64_grid_of(const glow64_image *image, glow64_ruler x, glow64_ruler y, int columns, int rows,
                           const float outside[3]) {
    glow64_grid grid = {columns, rows, glow64_allocated(calloc((size_t)columns * rows, sizeof *grid.cells))};
    const size_t row_size = 3 * (size_t)image->width;
    float *line = glow64_allocated(malloc(row_size * sizeof *line));
    for (int row = 0; row < rows; row++) {
        const extent down = extent_of(y, row, image->height);
        float inside_down = 0;
        memset(line, 0, row_size * sizeof *line);
        for (int v = down.first; v <= down.last; v++) {
            const uint8_t *rgb = glow64_image_at(image, 0, v);
            const float share = share_of(down, v);
            for (size_t i = 0; i < row_size; i++) line[i] += share * rgb[i];
            inside_down += share;
        }
        for (int column = 0; column < columns; column++) {
            const extent across = extent_of(x, column, image->width);
            float *cell = glow64_cell(&grid, column, row), inside = 0;
            for (int u = across.first; u <= across.last; u++) {
                const float share = share_of(across, u);
                for (int c = 0; c < 3; c++) cell[c] += share * line[3 * u + c];
                inside += share * inside_down;
            }
            for (int c = 0; c < 3; c++) cell[c] += (1 - inside) * outside[c];
        }
    }
    free(line);
    return grid;
}

static void blur_line(float (*cells)[3], int count, int stride) {
    for (int c = 0; c < 3; c++) {
        float before = cells[0][c];
        for (int i = 0; i < count; i++) {
            const float own = cells[i * stride][c], after = cells[min32(i + 1, count - 1) * stride][c];
            cells[i * stride][c] = (before + 2 * own + after) / 4;
            before = own;
        }
    }
}

void glow64_grid_blur(glow64_grid *grid) {
    for (int y = 0; y < grid->rows; y++) blur_line(grid->cells + y * grid->columns, grid->columns, 1);
    for (int x = 0; x < grid->columns; x++) blur_line(grid->cells + x, grid->rows, grid->columns);
}
