/* Everything that the command says on stderr, and its exit statuses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))

enum status {
	STATUS_DONE,
	STATUS_CHECK_FAILED,
	STATUS_BAD_INPUT,
	STATUS_RUN_FAILED,
};

/* One line, after the command's name. */
void message(const char *format, ...) PRINTF_LIKE(1);

/* The same, then exits. cleanup.h then removes children and temporary files. */
#define message_fail(status, ...) (message(__VA_ARGS__), exit((int)(status)))
#define fail_input(...) message_fail(STATUS_BAD_INPUT, __VA_ARGS__)
#define fail_run(...) message_fail(STATUS_RUN_FAILED, __VA_ARGS__)

/* Passes on what a task or a tool wrote. */
void message_relay(const char *bytes, size_t size);

/* Ends the line, if what was relayed did not. */
void message_end_line(void);

/* A line that the next output replaces. It shows only on a terminal. */
void message_progress(const char *format, ...) PRINTF_LIKE(1);
void message_clear_progress(void);

/* Whether stdout is a terminal that shows colour, and NO_COLOR allows it. */
bool message_may_colour(void);
