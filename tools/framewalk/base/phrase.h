/*
 * Short texts for reports. Equal texts give the same pointer, which lasts as
 * long as the command, so asking again costs no memory.
 */
#pragma once

#include "base/text.h"

const char *phrase(const char *format, ...) PRINTF_LIKE(1);

/* The same text if it is UTF-8; else with '?' for each byte that is not ASCII. */
const char *phrase_utf8(const char *text);

/* The same text, with '?' for each byte that would control a terminal. */
const char *phrase_printable(const char *text);

/* With the margin before each line but the first. */
const char *phrase_lines(const char *text, const char *margin);

/* "0x101ee" */
const char *phrase_address(uint64_t address);

/* "1,234,567" */
const char *phrase_count(uint64_t count);

/* "1 step", "1,234 steps" */
const char *phrase_counted(uint64_t count, const char *noun);

/* "99.9%". It says 100% or 0% only when that is exactly so. */
const char *phrase_percent(uint64_t part, uint64_t whole);
