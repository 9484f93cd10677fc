/* Pieces that the reports on the terminal share. */
#pragma once

#include "session/session.h"

/* The first line of a report: the ISA, the program, and how the task ended. */
void report_heading(const struct run *run);

/* On stderr: the instruction at which the task faulted, and its call chain. */
void report_fault(const struct run *task);

/* A walker's crashes on a task, by cause. `unit` is what it walks once for. */
void report_crashes(const struct run *task, const char *walker,
		    const struct walker_crashes *crashes, const char *unit);

/* From columns.c. */

/* `cells` are row after row, the head first. The first column aligns left. */
void report_table(const struct words *cells, size_t columns);

/* Prints the names of a chain beside those of the truth, from `first` on. */
void report_chains(const struct words *chain, const struct words *truth,
		   size_t first, const char *chain_title,
		   const char *truth_title);
