/* What the truth knows of the code: its functions, and its marked switches. */
#ifndef LANDMARKS_H
#define LANDMARKS_H

#include "lib/elf/view.h"

/* Those of one module. The functions below search the whole list. */
struct landmarks {
	/* A bit for each halfword of [low, high): does a function start here? */
	uint64_t low;
	uint64_t high;
	uint64_t *starts;
	bool has_functions; /* by its symbols */
	/* Likewise: does one whose size is known end here? */
	uint64_t *ends;
	/* Likewise: has a call gone to it, where there is no symbol? */
	uint64_t *called;
	/* Likewise: is it the return address of a call that has run? */
	uint64_t *returns;

	struct landmarks_range {
		uint64_t start;
		uint64_t end;
	} * switches;
	size_t switch_count;
	struct landmarks *next;

	const struct module *module;
	struct landmarks *older; /* from the first: all that were ever made */
	uint64_t module_version; /* in the first: that of the view */
};

/* Starts with no function and no switch. */
void landmarks_init(struct landmarks *landmarks, uint64_t low, uint64_t high);
void landmarks_add_function(struct landmarks *landmarks, uint64_t address);

/* Notes a call that has run: where it went, and where it will return. */
void landmarks_add_call(struct landmarks *landmarks, uint64_t target,
			uint64_t back);

/* Reads each module's symbols and .framewalk.switch, or ends the run. */
struct landmarks *landmarks_of(const struct module *modules);

/* Makes the list agree with the view's modules, whose first never changes. */
void landmarks_update(struct landmarks *first, const struct view *view);

bool landmarks_is_function(const struct landmarks *landmarks, uint64_t address);
/* A function, or nameless code that has been called. */
bool landmarks_is_entry(const struct landmarks *landmarks, uint64_t address);
bool landmarks_is_return(const struct landmarks *landmarks, uint64_t address);

/* Whether the symbols say anything of an address. */
bool landmarks_cover(const struct landmarks *landmarks, uint64_t address);

/* Whether it is in the code but in no function, as when symbols are stripped. */
bool landmarks_is_nameless(const struct landmarks *landmarks, uint64_t address);

/*
 * Whether two addresses are known to be in different functions, or in one.
 * Without symbols, only the calls that have run can tell the first.
 */
bool landmarks_apart(const struct landmarks *landmarks, uint64_t a, uint64_t b);
bool landmarks_together(const struct landmarks *landmarks, uint64_t a,
			uint64_t b);

static inline bool landmarks_in_switch(const struct landmarks *landmarks,
				       uint64_t pc)
{
	for (; landmarks; landmarks = landmarks->next)
		for (size_t i = 0; i < landmarks->switch_count; i++)
			if (pc >= landmarks->switches[i].start &&
			    pc < landmarks->switches[i].end)
				return true;
	return false;
}

#endif
