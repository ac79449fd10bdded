// A cartridge's real-time clock. It starts from the same date in every run, and follows the console's time.
#include "machine/devices/joybus/joybus.h"

#include "base/bits.h"

#include <time.h>

enum { START = 1735732800 }; // noon on 1 January 2025
enum { READ_STATUS = 0x06, READ_BLOCK = 0x07, WRITE_BLOCK = 0x08, IDENTITY = 0x0010, STATUS_STOPPED = 0x80 };
enum { CONTROL_BLOCK, SPARE_BLOCK, DATE_BLOCK, BLOCKS = 4 };
enum { CONTROL_STOP = 0x0004, CONTROL_LOCK_SPARE = 0x0100, CONTROL_LOCK_DATE = 0x0200 };
enum { SECOND, MINUTE, HOUR, DAY, WEEKDAY, MONTH, YEAR, CENTURY, HOURS_ARE_24 = 0x80 }; // in decimal digits

void glow64_rtc_fit(real_time_clock *rtc, const rom_image *rom) {
    *rtc = (real_time_clock){.is_fitted = rom_wish(rom, ROM_WISH_CARTRIDGE) & 1, .seconds = START};
    store_be16(rtc->blocks[CONTROL_BLOCK], CONTROL_LOCK_SPARE | CONTROL_LOCK_DATE);
}

static uint16_t control_of(const real_time_clock *rtc) { return load_be16(rtc->blocks[CONTROL_BLOCK]); }

static void read_date(time_t seconds, uint8_t block[RTC_BLOCK_SIZE]) {
    struct tm date;
    gmtime_r(&seconds, &date);
    const int values[] = {[SECOND] = date.tm_sec,      [MINUTE] = date.tm_min,        [HOUR] = date.tm_hour,
                          [DAY] = date.tm_mday,        [WEEKDAY] = date.tm_wday,      [MONTH] = date.tm_mon + 1,
                          [YEAR] = date.tm_year % 100, [CENTURY] = date.tm_year / 100};
    for (size_t i = 0; i < RTC_BLOCK_SIZE; i++) block[i] = values[i] / 10 * 16 + values[i] % 10;
    block[HOUR] |= HOURS_ARE_24;
}

static int from_digits(unsigned digits) { return (int)(digits / 16 * 10 + digits % 16); }

static time_t seconds_of(const uint8_t block[RTC_BLOCK_SIZE]) {
    return timegm(&(struct tm){.tm_sec = from_digits(block[SECOND]),
                               .tm_min = from_digits(block[MINUTE]),
                               .tm_hour = from_digits(block[HOUR] & ~HOURS_ARE_24),
                               .tm_mday = from_digits(block[DAY]),
                               .tm_mon = from_digits(block[MONTH]) - 1,
                               .tm_year = from_digits(block[YEAR]) + 100 * from_digits(block[CENTURY])});
}

static void write_block(real_time_clock *rtc, unsigned block, const uint8_t bytes[RTC_BLOCK_SIZE]) {
    if (block == CONTROL_BLOCK || (block == SPARE_BLOCK && !(control_of(rtc) & CONTROL_LOCK_SPARE)))
        memcpy(rtc->blocks[block], bytes, RTC_BLOCK_SIZE);
    if (block == DATE_BLOCK && !(control_of(rtc) & CONTROL_LOCK_DATE)) rtc->seconds = seconds_of(bytes);
}

// Every reply ends with the status.
unsigned glow64_rtc_answer(real_time_clock *rtc, ticks now, joybus_message *message) {
    if (!rtc->is_fitted) return 0;
    ticks passed = (now - rtc->since) / TICKS_PER_SECOND;
    rtc->since += passed * TICKS_PER_SECOND;
    if (!(control_of(rtc) & CONTROL_STOP)) rtc->seconds += (int64_t)passed;

    unsigned command = message->sent[0], block = message->sent_size > 1 ? message->sent[1] % BLOCKS : 0, size = 0;
    if (command == READ_STATUS) {
        store_be16(message->reply, IDENTITY);
        size = 2;
    } else if (command == READ_BLOCK) {
        if (block < DATE_BLOCK) memcpy(message->reply, rtc->blocks[block], RTC_BLOCK_SIZE);
        if (block == DATE_BLOCK) read_date(rtc->seconds, message->reply);
        size = RTC_BLOCK_SIZE;
    } else if (command == WRITE_BLOCK && message->sent_size >= 2 + RTC_BLOCK_SIZE) {
        write_block(rtc, block, message->sent + 2);
    } else {
        return 0;
    }
    message->reply[size] = control_of(rtc) & CONTROL_STOP ? STATUS_STOPPED : 0;
    return size + 1;
}
