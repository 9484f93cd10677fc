/*
 * Counts the steps in each module. Two libraries may hold one address in turn, so
 * a pc alone names no instruction. A pc and its `home` do: the first layout (the
 * view's module_version) in which its module ran at that place.
 */
#ifndef MODULE_STEPS_H
#define MODULE_STEPS_H

#include "lib/elf/view.h"

struct module_tally {
	struct module_tally *next;
	const struct module *module; /* NULL for code that is in none */
	uint64_t low, size; /* of its code, as loaded */
	uint64_t home, first_pc;
	uint64_t steps;
};

/* Start with it zeroed. */
struct module_steps {
	struct module_tally *first, *current;
	uint64_t layout; /* in which `current` was found */
};

/* Counts `count` steps, which may be none, and returns the home of their pc. */
uint64_t module_steps_add(struct module_steps *steps, const struct view *view,
			  uint64_t pc, uint64_t count);

/* Writes `module-steps` records. */
void module_steps_log(const struct module_steps *steps, uint64_t task);

#endif
