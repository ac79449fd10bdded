// Versions 1 and 2 of libdragon's table. The header gives the offset and count of three arrays:
//
//   addresses   32 bits each, in order; bit 0 marks a function's start, and bit 1 an inlined place
//   records     for each address, where its two names are and its line
//   strings     without terminators
#include "symbols/table.h"

enum { VERSION = 4, ADDRESSES = 8, COUNT = 12, RECORDS = 16, STRINGS = 24, STRINGS_SIZE = 28 };
enum { STARTS_FUNCTION = 1, INLINED = 2 };

// Where a record keeps each field. Lengths and lines have 16 bits.
typedef struct {
    unsigned size, offset_size;
    unsigned function, function_length, file, file_length, line;
} record_layout;

static const record_layout version_1 = {
    .size = 12, .offset_size = 2, .function = 0, .function_length = 2, .file = 4, .file_length = 6, .line = 8};
static const record_layout version_2 = {
    .size = 16, .offset_size = 4, .function = 0, .file = 4, .function_length = 8, .file_length = 10, .line = 12};

static const char *keep_name(string_pool *strings, extent all, uint64_t offset, uint64_t length) {
    extent name = glow64_extent_part(all, offset, length);
    return glow64_string_keep(strings, name.bytes, name.size);
}

bool glow64_read_plain_symbols(extent file, symbol_table *table, string_pool *strings) {
    const record_layout *layout = glow64_extent_number(file, VERSION, 4) == 1 ? &version_1 : &version_2;
    uint64_t count = glow64_extent_number(file, COUNT, 4);
    extent addresses = glow64_extent_part(file, glow64_extent_number(file, ADDRESSES, 4), count * 4);
    extent records = glow64_extent_part(file, glow64_extent_number(file, RECORDS, 4), count * layout->size);
    extent names =
        glow64_extent_part(file, glow64_extent_number(file, STRINGS, 4), glow64_extent_number(file, STRINGS_SIZE, 4));
    for (uint64_t i = 0; i < count && !*file.damaged; i++) {
        uint32_t address = glow64_extent_number(addresses, 4 * i, 4);
        extent record = glow64_extent_part(records, i * layout->size, layout->size);
        symbol added = {
            .address = address & ~3U,
            .line = glow64_extent_number(record, layout->line, 2),
            .function = keep_name(strings, names, glow64_extent_number(record, layout->function, layout->offset_size),
                                  glow64_extent_number(record, layout->function_length, 2)),
            .file = keep_name(strings, names, glow64_extent_number(record, layout->file, layout->offset_size),
                              glow64_extent_number(record, layout->file_length, 2)),
            .starts_function = address & STARTS_FUNCTION,
            .is_inlined = address & INLINED,
        };
        if (!glow64_symbol_add(table, added)) return false;
    }
    return !*file.damaged;
}
