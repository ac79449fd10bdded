// What a test does to a game, step by step. script/test_file.h reads one, and script/director.h performs it.
#pragma once

#include "script/controls.h"

enum {
    GLOW64_DEFAULT_PATIENCE = 3600, // frames, which is a minute on a console
    GLOW64_MAX_NAME = 100,          // bytes in the name of a test or a picture
    GLOW64_MAX_PICTURES = 1000,     // that the steps of one test take, and as many again that the game asks for
};

typedef enum {
    GLOW64_STEP_WAIT,
    GLOW64_STEP_WAIT_FOR_TEXT,
    GLOW64_STEP_WAIT_FOR_EXIT,
    GLOW64_STEP_HOLD,
    GLOW64_STEP_RELEASE,
    GLOW64_STEP_PICTURE,
    GLOW64_STEP_BUDGET,
} glow64_step_kind;

typedef struct {
    glow64_step_kind kind;
    unsigned line;            // of the test file, or 0
    uint32_t frames;          // to wait, or the most that waiting for something may take
    const char *text;         // to wait for, or the slug of the picture's name
    glow64_controls controls; // to hold or release
    double budget_ms;         // from here on; 0 is none
} glow64_step;

typedef struct {
    const char *file; // for messages; NULL if it came from the command line
    glow64_step *steps;
    size_t count;
} glow64_script;
