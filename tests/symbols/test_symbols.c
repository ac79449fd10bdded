#include "symbols/images.h"
#include "testing.h"

#include <glow64/symbols.h>

#include <stdio.h>

#define START UINT32_C(0x80000400)
enum { TABLE_AT = 0x1000 };

static uint8_t rom[0x2000];
static glow64_error error;

static const written_symbol program[] = {
    {.address = START, .function = "main", .file = "src/main.c", .line = 5, .starts_function = true},
    {.address = START + 8,
     .function = "rdpq_fill",
     .file = "/opt/mips64-elf/include/rdpq.h",
     .line = 90,
     .is_inlined = true},
    {.address = START + 8, .function = "main", .file = "src/main.c", .line = 7},
    {.address = START + 0x60,
     .function = "rspq_write",
     .file = "libdragon/src/rspq.c",
     .line = 30,
     .starts_function = true},
};

static glow64_symbols *open_with(const image *table, glow64_symbols_desc desc) {
    memset(rom, 0, sizeof rom);
    store_be32(rom, 0x80371240);
    memcpy(rom + TABLE_AT, table->bytes, table->size);
    desc.rom = rom;
    desc.rom_size = TABLE_AT + table->size;
    return glow64_symbols_create(&desc, &error);
}

static glow64_symbols *open_table(const image *table) { return open_with(table, (glow64_symbols_desc){0}); }

static void expect_places(glow64_symbols *symbols, uintptr_t address, const char *expected) {
    glow64_place places[GLOW64_MAX_INLINED];
    char text[256] = "";
    assert_non_null(symbols);
    for (size_t i = 0, count = glow64_symbols_find(symbols, address, places); i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s %s:%u", i ? ", " : "", places[i].function,
                 places[i].file, places[i].line);
    assert_string_equal(text, expected);
}

TEST(plain_tables_give_calls_and_functions) {
    for (unsigned version = 1; version <= 2; version++) {
        image table = plain_table(version, program, COUNT_OF(program));
        glow64_symbols *symbols = open_table(&table);
        expect_places(symbols, START + 8, "rdpq_fill /opt/mips64-elf/include/rdpq.h:90, main src/main.c:7");
        expect_places(symbols, START + 12, "main src/main.c:0");
        expect_places(symbols, START - 4, " :0");
        expect_places(symbols, START + 0x100000, " :0");
        assert_string_equal(glow64_symbols_function(symbols, START + 0x80).function, "rspq_write");
        glow64_symbols_destroy(symbols);
    }
}

TEST(packed_tables_give_the_same) {
    for (unsigned version = 3; version <= 5; version++) {
        image table = packed_table(version, START);
        glow64_symbols *symbols = open_table(&table);
        expect_places(symbols, START, "draw_all src/game.c:10");
        // From version 4 on, inlined places count from each other.
        expect_places(symbols, START + 0x10,
                      version == 3 ? "draw_all src/game.h:13, main src/game.h:15"
                                   : "draw src/game.h:3, main src/game.c:12");
        expect_places(symbols, START + 0x60, version == 3 ? "draw_all src/game.h:31" : "draw_all src/game.c:28");
        glow64_symbols_destroy(symbols);
    }
}

TEST(the_games_own_line_is_blamed) {
    image table = plain_table(2, program, COUNT_OF(program));
    glow64_symbols *symbols = open_table(&table);
    glow64_call_stack stack = {.addresses = {START + 0x64, START + 8}, .count = 2, .in_rom = true};
    assert_int_equal(glow64_symbols_blame(symbols, &stack).line, 7);
    stack.count = 1;
    assert_string_equal(glow64_symbols_blame(symbols, &stack).function, "rspq_write");
    glow64_symbols_destroy(symbols);
}

TEST(a_table_that_is_cut_short_is_refused) {
    for (unsigned version = 1; version <= 5; version++) {
        image table = version <= 2 ? plain_table(version, program, COUNT_OF(program)) : packed_table(version, START);
        while (--table.size > 8) {
            assert_null(open_table(&table));
            assert_string_equal(error.message, "the symbol table at 0x1000 in the ROM is damaged or cut short");
        }
    }
}

static size_t find_in_elf(void *user, uint32_t address, glow64_place places[GLOW64_MAX_INLINED]) {
    ++*(unsigned *)user;
    places[0] = (glow64_place){.function = "first", .file = "old.c", .line = address % 256};
    return 1;
}

TEST(an_elf_serves_a_rom_without_a_table) {
    static const char code[] = "the program's code";
    image contents = {0}, elf = small_elf(code, START);
    put_bytes(&contents, code, sizeof code);
    unsigned asked = 0;
    glow64_symbols_desc desc = {.elf = elf.bytes, .elf_size = elf.size, .find_in_elf = find_in_elf, .user = &asked};
    glow64_symbols *symbols = open_with(&contents, desc);
    assert_string_equal(glow64_symbols_function(symbols, START + 0x64).function, "second");
    for (int i = 0; i < 2; i++) {
        expect_places(symbols, START + 8, "first old.c:8");
        expect_places(symbols, START + 4, "first old.c:4");
    }
    assert_int_equal(asked, 2);
    glow64_symbols_destroy(symbols);

    contents.bytes[0] = 'T';
    symbols = open_with(&contents, desc);
    expect_places(symbols, START + 8, " :0");
    glow64_symbols_destroy(symbols);

    desc.elf_size = 100;
    assert_null(open_with(&contents, desc));
    assert_non_null(strstr(error.message, "the ELF is damaged"));
}

TEST(an_elf_adds_lines_only_to_its_own_table) {
    image table = plain_table(2, program, COUNT_OF(program));
    for (uint32_t moved = 0; moved <= 0x20; moved += 0x20) {
        image elf = small_elf("code", START + moved);
        unsigned asked = 0;
        glow64_symbols *symbols = open_with(
            &table,
            (glow64_symbols_desc){.elf = elf.bytes, .elf_size = elf.size, .find_in_elf = find_in_elf, .user = &asked});
        expect_places(symbols, START + 12, moved ? "main src/main.c:0" : "first old.c:12");
        glow64_symbols_destroy(symbols);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_tables_give_calls_and_functions),
        cmocka_unit_test(packed_tables_give_the_same),
        cmocka_unit_test(the_games_own_line_is_blamed),
        cmocka_unit_test(a_table_that_is_cut_short_is_refused),
        cmocka_unit_test(an_elf_serves_a_rom_without_a_table),
        cmocka_unit_test(an_elf_adds_lines_only_to_its_own_table),
    };
    return cmocka_run_group_tests_name("symbols", tests, NULL, NULL);
}
