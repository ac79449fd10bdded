#include "machine/devices/suites.h"

#include "base/bits.h"

#define SI_REGISTERS UINT32_C(0xA4800000)
enum { PIF_RAM = 0x1FC007C0, CARTRIDGE = 4, ABSENT = 0x80, PAK_SIZE = 32 << 10 };

// Emits one message. Returns where in SCRATCH its reply will be; the byte that says if any came is `sent` + 1 before.
static unsigned send(unsigned channel, const void *command, unsigned sent, unsigned wanted) {
    uint8_t request[64] = {[63] = 1};
    request[channel] = sent;
    request[channel + 1] = wanted;
    memcpy(request + channel + 2, command, sent);
    request[channel + 2 + sent + wanted] = 0xFE;
    for (size_t i = 0; i < sizeof request; i += 4) poke(SCRATCH + i, load_be32(request + i));
    poke(SI_REGISTERS, TARGET);
    poke(SI_REGISTERS + 16, PIF_RAM);
    wait_while(SI_REGISTERS + 24, 1);
    poke(SI_REGISTERS + 4, PIF_RAM);
    wait_while(SI_REGISTERS + 24, 1);
    return channel + 2 + sent;
}

static scratch with(glow64_peripherals peripherals) {
    return scratch_after((glow64_console_desc){.peripherals = peripherals});
}

static glow64_controller press_by_port(void *user, unsigned port, uint32_t frames_shown) {
    (void)user, (void)frames_shown;
    return (glow64_controller){.buttons = GLOW64_BUTTON_A >> port, .stick_x = (int8_t)port};
}

TEST(each_port_has_its_own_controller) {
    for (unsigned port = 0; port < GLOW64_PORTS; port++) {
        begin_rom();
        unsigned reply = send(port, "\x01", 1, 4);
        scratch result = scratch_after((glow64_console_desc){.playback.controllers = press_by_port});
        assert_int_equal(load_be32(result.bytes + reply), (0x80000000 >> port) | port << 8);
    }
}

TEST(a_port_can_be_left_empty) {
    for (unsigned by_header = 0; by_header < 2; by_header++) {
        begin_rom();
        if (by_header) ask_for(0);
        rom[0x36] = 0xFF;
        unsigned reply = send(2, "\x00", 1, 3);
        assert_int_equal(with((glow64_peripherals){.controllers = by_header ? 0 : 2}).bytes[reply - 2], ABSENT | 3);
    }
}

TEST(a_controller_pak_is_formatted_and_keeps_what_is_written) {
    const glow64_peripherals pak = {.paks[1].type = GLOW64_PAK_CONTROLLER};
    begin_rom();
    unsigned reply = send(1, "\x02\x00\x35", 3, 33);
    assert_memory_equal(with(pak).bytes + reply + 24, "\x00\x01\x01\x00\x01\x01\xFE\xF1", 8);

    uint8_t command[35] = {0x03, 0x40, 0x00};
    memset(command + 3, 0x80, 32);
    begin_rom();
    send(1, command, sizeof command, 1);
    reply = send(1, "\x02\x40\x00", 3, 33);
    scratch result = with(pak);
    assert_memory_equal(result.bytes + reply, command + 3, 32);
    assert_int_equal(result.bytes[reply + 32], 0xB8); // the checksum that every game expects of a Rumble Pak's 0x80s
}

TEST(the_header_can_ask_for_a_rumble_pak) {
    for (unsigned asks = 0; asks < 2; asks++) {
        begin_rom();
        ask_for(0);
        rom[0x34] = asks;
        unsigned reply = send(0, "\x02\x80\x01", 3, 33);
        assert_memory_equal(with((glow64_peripherals){0}).bytes + reply + 31, asks ? "\x80\xB8" : "\x00\xFF", 2);
    }
}

TEST(a_paks_file_may_be_in_three_forms) {
    static uint8_t file[4 * PAK_SIZE] = "123-456-STD";
    static const struct {
        size_t size, start;
    } forms[] = {
        {.size = PAK_SIZE}, {.size = 0x1040 + PAK_SIZE, .start = 0x1040}, {.size = sizeof file, .start = PAK_SIZE}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        file[forms[i].start + 32] = 'a' + i;
        begin_rom();
        unsigned reply = send(1, "\x02\x00\x35", 3, 33);
        glow64_peripherals pak = {.paks[1].data = {.bytes = file, .size = forms[i].size}};
        assert_int_equal(with(pak).bytes[reply], 'a' + i);
    }
    outcome result = run_with((glow64_console_desc){.peripherals.paks[0].data = {.bytes = file, .size = 100}});
    assert_string_equal(result.error.message, "the save for port 1 has 100 bytes, but a Controller Pak holds 32768");
}

TEST(an_eeprom_is_the_size_that_the_header_asks_for) {
    for (unsigned code = 0; code <= 2; code++) {
        begin_rom();
        ask_for(code << 4);
        send(CARTRIDGE,
             "\x05\x41"
             "abcdefgh",
             10, 1);
        unsigned reply = send(CARTRIDGE, "\x04\x01", 2, 8); // the same block, in the smaller one
        scratch result = with((glow64_peripherals){0});
        assert_int_equal(result.bytes[reply - 3], code ? 8 : ABSENT | 8);
        if (code) assert_memory_equal(result.bytes + reply, code == 1 ? "abcd" : "\xFF\xFF\xFF\xFF", 4);
    }
}

static void wait_seconds(unsigned seconds) {
    point(V1, seconds * 46875000);
    uint32_t loop = here();
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    special(SLTU, V0, V0, V1);
    branch(BNE, V0, ZERO, loop);
    nop();
}

TEST(the_real_time_clock_runs_from_a_fixed_date) {
    begin_rom();
    ask_for(1);
    wait_seconds(2);
    unsigned reply = send(CARTRIDGE, "\x07\x02", 2, 9);
    assert_memory_equal(with((glow64_peripherals){0}).bytes + reply, "\x02\x00\x92\x01\x03\x01\x25\x01\x00", 9);

    begin_rom();
    ask_for(1);
    send(CARTRIDGE, "\x08\x00\0\0\0\0\0\0\0\0", 10, 1); // unlocks the date
    send(CARTRIDGE, "\x08\x02\x59\x59\xA3\x31\x05\x12\x99\x00", 10, 1);
    wait_seconds(1);
    reply = send(CARTRIDGE, "\x07\x02", 2, 9);
    assert_memory_equal(with((glow64_peripherals){0}).bytes + reply, "\x00\x00\x80\x01\x06\x01\x00\x01", 8);
}

int run_joybus_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_port_has_its_own_controller),
        cmocka_unit_test(a_port_can_be_left_empty),
        cmocka_unit_test(a_controller_pak_is_formatted_and_keeps_what_is_written),
        cmocka_unit_test(the_header_can_ask_for_a_rumble_pak),
        cmocka_unit_test(a_paks_file_may_be_in_three_forms),
        cmocka_unit_test(an_eeprom_is_the_size_that_the_header_asks_for),
        cmocka_unit_test(the_real_time_clock_runs_from_a_fixed_date),
    };
    return cmocka_run_group_tests_name("joybus", tests, NULL, NULL);
}
