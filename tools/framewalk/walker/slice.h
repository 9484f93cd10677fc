/* Cutting a preprocessed C file down to what some of its functions need. */
#ifndef SLICE_H
#define SLICE_H

/*
 * Blanks each top-level declaration that cannot be reached from the names that
 * start with `roots`. What is blanked need not be valid C. Lines keep their
 * numbers. A declaration from a file whose path starts with `yielding` also
 * goes if one from elsewhere has declared its name before it, unless that one
 * starts with __extension__: then that one goes.
 */
void slice(char *text, const char *roots, const char *yielding);

#endif
