/* Cutting a preprocessed C file down to what some of its functions need. */
#pragma once

/*
 * Blanks each top-level declaration that cannot be reached from the names that
 * start with `roots`. What is blanked need not be valid C. Lines keep their
 * numbers. Brackets that do not pair up end the command, with their file and line.
 *
 * A declaration in a file whose path starts with `yielding` is also blanked if
 * another file has declared its name earlier. But if that earlier declaration
 * starts with __extension__, it is only a default, and is blanked instead.
 */
void slice(char *text, const char *roots, const char *yielding);
