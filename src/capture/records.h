// RDPDUMP2: a header, then records that each start with their type. Every field is a little-endian 32-bit word.
//
//   "RDPDUMP2", the size of RDRAM, CAPTURE_HIDDEN_SIZE
#pragma once

enum { CAPTURE_HEADER_SIZE = 16, CAPTURE_HIDDEN_SIZE = 4 << 20 };

typedef enum {
    RECORD_STAGE_BYTES = 1, // offset, size, data
    RECORD_COMMAND,         // opcode, count, words
    RECORD_VIDEO_REGISTER,  // index, value
    RECORD_END_OF_FRAME,
    RECORD_FULL_SYNC,
    RECORD_END_OF_FILE,
    RECORD_FLUSH_BYTES,
    RECORD_STAGE_HIDDEN, // offset, size, data
    RECORD_FLUSH_HIDDEN,
} record_type;
