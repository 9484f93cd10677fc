/* Verdicts, as lines of the Test Anything Protocol. */
#ifndef TAP_H
#define TAP_H

#include "lib/bringup/check.h"
#include "lib/bringup/rules.h"

/* format_text(), with its values as arguments. */
REPORT_FORMAT(3)
void tap_format(char *to, size_t room, const char *format, ...);

/* With `terse`, a known defect gets only the line of its verdict. */
void tap_plan(uint64_t count, bool terse);

/* Announces a check. `cpu` goes before its name, and may be "". */
void tap_begin(const char *cpu, const struct check *check);

/* Prints the verdict. With `strict`, a known defect is a failure like any other. */
void tap_end(const struct expectation *expectation, bool strict);

/* Prints the last line. Returns whether all went well. */
bool tap_summarize(void);

#endif
