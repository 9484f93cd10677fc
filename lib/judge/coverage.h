/* Which of a task's code is to be judged, and how often each pc was. */
#ifndef COVERAGE_H
#define COVERAGE_H

#include "lib/elf/module.h"

#define COVERAGE_BUCKETS 8192

struct coverage {
	bool is_partial; /* only these ranges are judged */
	struct coverage_range {
		uint64_t start, size;
	} * chosen;
	size_t chosen_count, chosen_room;

	struct coverage_visit {
		struct coverage_visit *next; /* in its bucket */
		uint64_t pc, home, count;
	} * bucket[COVERAGE_BUCKETS];
};

/*
 * Start with it zeroed. `names` is NULL, or has functions of any module,
 * between commas. "f" also stands for the parts that a compiler makes of
 * it, such as "f.cold". Call it again when the modules change.
 */
void coverage_choose(struct coverage *coverage, const struct module *modules,
		     const char *names);

/* After that: `code` has a module's key, an address in its file and a size, for each range. */
void coverage_choose_code(struct coverage *coverage,
			  const struct module *modules, const uint64_t *code,
			  size_t count);

bool coverage_is_chosen(const struct coverage *coverage, uint64_t pc);

/* module_steps.h says what a home is. */
void coverage_visit(struct coverage *coverage, uint64_t pc, uint64_t home);

/* Writes `visits` records. */
void coverage_log(const struct coverage *coverage, uint64_t task);

#endif
