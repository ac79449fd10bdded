// Records one frame of a source, by playing it twice. The survey finds which of its events make the frame, and the
// recorder traces those alone. Every source is deterministic, so the two see the same events.
//
//   frame_survey survey = {.index = 59};
//   play(survey_playback(&survey));
//   survey_end(&survey);
//   recorder *tape = recorder_create(source, &survey, purpose);
//   play(recorder_playback(tape));
//   frame_record *record = recorder_result(tape, &error);
#pragma once

#include "inspect/record/record.h"
#include "inspect/record/survey.h"
#include "play/source.h"

typedef struct recorder recorder;

recorder *recorder_create(const glow64_source *source, const frame_survey *survey, record_purpose purpose);
void recorder_destroy(recorder *self);
glow64_playback recorder_playback(recorder *self);

// Call it once, in the process that played the source. The record belongs to the recorder. Fails if a command would
// hang a console, or the frame has too many, or it was not shown this time.
frame_record *recorder_result(recorder *self, glow64_error *error);
