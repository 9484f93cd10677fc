/*
 * Messages for the user, and the end of the run: as records of the log or, in a
 * mode that has none, as lines of TAP.
 */
#ifndef REPORT_H
#define REPORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* The kinds of error: see docs/reference/log.md. */
#define REPORT_USAGE "usage"
#define REPORT_INPUT "input"
#define REPORT_PLATFORM "platform"
#define REPORT_LOST "lost"
#define REPORT_INTERNAL "internal"

/* Formats know %s, %c, %lu, %ld, %lx and %%. */
#define REPORT_FORMAT(n) __attribute__((format(printf, n, (n) + 1)))

/* Says how to stop the machine. */
void report_init(void (*power_off)(bool success));

/* Fills `to` with as much as fits before a zero byte. Returns the length. */
size_t format_text(char *to, size_t room, const char *format, va_list values);

/* Replaces the log by plain text to `write`. An error prints "Bail out!". */
void report_plainly(void (*write)(const char *text, size_t size));
bool report_is_plain(void);

/* Only after report_plainly(). */
REPORT_FORMAT(1) void report_print(const char *format, ...);

REPORT_FORMAT(1) void report_notice(const char *format, ...);

/* Begins an error record. Add any further fields, then call log_end(). */
REPORT_FORMAT(2) void report_error(const char *kind, const char *format, ...);

/* An error with no results to save: it ends the run. */
REPORT_FORMAT(2)
_Noreturn void report_fatal(const char *kind, const char *format, ...);

/* Completes the open error record, and ends the run. */
_Noreturn void report_abandon(void);

/* Completes the open end record, and stops the machine. */
_Noreturn void report_finish(bool success);

/* Only stops the machine. */
_Noreturn void report_stop(bool success);

#endif
