/* What the unit tests of the host command share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/fields.h"

/* Runs the statement in a child, which must end the command with this message. */
#define ASSERT_REFUSED(statement, message)                       \
	do {                                                     \
		if (support_fork()) {                            \
			statement;                               \
			exit(0);                                 \
		}                                                \
		assert_string_equal(support_refusal(), message); \
	} while (0)

/* True in the child. */
bool support_fork(void);

/* The child's message, without "framewalk: ". Its status must be 2. */
const char *support_refusal(void);

/* The words of `line`, split as by a shell. */
struct words support_words(const char *line);

/* A line of the log, with its checksum and newline. `text` is "TYPE KEY=VALUE...". */
char *support_line(uint64_t number, const char *text);
const struct log_record *support_record(const char *text);

/* On one line, with ' in place of ". */
const char *support_json_text(const json_t *json);
