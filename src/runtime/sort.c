// The quicksort of Bentley and McIlroy ("Engineering a Sort Function", 1993), which newlib's follows. Every choice of a
// pivot and every exchange shows in the order of equal items, so none is free.
#include "runtime/sort.h"

#include <stdbool.h>

enum { FEW = 7, MANY = 40 };

typedef struct {
    char *items;
    size_t size;
    int (*compare)(const void *, const void *);
} array;

static int order(array a, ptrdiff_t i, ptrdiff_t j) { return a.compare(a.items + i * a.size, a.items + j * a.size); }

static void exchange(array a, ptrdiff_t i, ptrdiff_t j, ptrdiff_t count) {
    char *first = a.items + i * a.size, *second = a.items + j * a.size;
    for (size_t at = 0; at < count * a.size; at++) {
        char kept = first[at];
        first[at] = second[at];
        second[at] = kept;
    }
}

static void sort_by_insertion(array a, ptrdiff_t count) {
    for (ptrdiff_t next = 1; next < count; next++)
        for (ptrdiff_t i = next; i > 0 && order(a, i - 1, i) > 0; i--) exchange(a, i, i - 1, 1);
}

static ptrdiff_t median(array a, ptrdiff_t i, ptrdiff_t j, ptrdiff_t k) {
    if (order(a, i, j) < 0) return order(a, j, k) < 0 ? j : order(a, i, k) < 0 ? k : i;
    return order(a, j, k) > 0 ? j : order(a, i, k) < 0 ? i : k;
}

static ptrdiff_t choose_pivot(array a, ptrdiff_t count) {
    ptrdiff_t middle = count / 2, last = count - 1, step = count / 8;
    if (count <= FEW) return middle;
    if (count <= MANY) return median(a, 0, middle, last);
    ptrdiff_t low = median(a, 0, step, 2 * step);
    ptrdiff_t centre = median(a, middle - step, middle, middle + step);
    return median(a, low, centre, median(a, last - 2 * step, last - step, last));
}

static ptrdiff_t lesser(ptrdiff_t x, ptrdiff_t y) { return x < y ? x : y; }

// While it is partitioned, the array is:  equal │ less │ unseen, from `up` to `down` │ greater │ equal
static void sort(array a, ptrdiff_t count) { // NOLINT(misc-no-recursion)
    if (count < FEW) {
        sort_by_insertion(a, count);
        return;
    }
    exchange(a, 0, choose_pivot(a, count), 1);
    ptrdiff_t first_less = 1, up = 1, down = count - 1, last_greater = count - 1;
    bool moved = false;
    for (;; up++, down--) {
        for (int side; up <= down && (side = order(a, up, 0)) <= 0; up++)
            if (side == 0) exchange(a, first_less++, up, 1), moved = true;
        for (int side; up <= down && (side = order(a, down, 0)) >= 0; down--)
            if (side == 0) exchange(a, down, last_greater--, 1), moved = true;
        if (up > down) break;
        exchange(a, up, down, 1);
        moved = true;
    }
    if (!moved) { // then it is likely to be nearly in order
        sort_by_insertion(a, count);
        return;
    }
    ptrdiff_t less = up - first_less, greater = last_greater - down;
    ptrdiff_t left_run = lesser(first_less, less), right_run = lesser(greater, count - 1 - last_greater);
    exchange(a, 0, up - left_run, left_run);
    exchange(a, up, count - right_run, right_run);
    sort(a, less);
    a.items += (count - greater) * a.size;
    sort(a, greater);
}

void glow64_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    sort((array){.items = items, .size = size, .compare = compare}, (ptrdiff_t)count);
}
