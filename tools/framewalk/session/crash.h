/* A fault in the supervisor itself, with the names that its ELF file gives. */
#pragma once

#include "log_reader.h"
#include "program/isa.h"

/*
 * Several lines on an `error` record that has `registers`. `firmware` is the
 * ELF file that ran, or NULL if it is not at hand.
 */
char *crash_describe(const struct isa *isa, const char *firmware,
		     const struct log_record *record);
