/* Pieces that the reports on the terminal share. */
#ifndef REPORT_H
#define REPORT_H

#include "session/session.h"

/* Short text, returned by value so that it can be used within a printf. */
struct figure {
	char text[32];
};

/* "1,234,567" */
struct figure report_count(uint64_t count);

/* "99.9%". It says 100% or 0% only when that is exactly so. */
struct figure report_percent(uint64_t part, uint64_t whole);

/* Prints a name, with '?' for each byte that would control the terminal. */
void report_name(const char *name);

/* "task 1 (sort.c)" */
char *report_task_name(const struct run *task);

/* The first line of a report: the ISA, the program, and how the task ended. */
void report_heading(const struct run *run);

/* Start with it zeroed. The first row is the head. */
struct table {
	size_t columns;
	size_t left_columns; /* these align left, and the rest right */
	struct words cells;
};

void report_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2);
void report_table(const struct table *table);

/* Prints an object's "chain_names" beside its "truth_names", from `first` on. */
void report_chains(const json_t *example, size_t first, const char *chain_title,
		   const char *truth_title);

#endif
