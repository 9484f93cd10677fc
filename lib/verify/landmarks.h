/* What the truth knows of a program: its functions, and its context switches. */
#ifndef LANDMARKS_H
#define LANDMARKS_H

#include "lib/task/elf.h"

struct landmarks {
	/* A bit for each halfword of [low, high): does a function start here? */
	uint64_t low;
	uint64_t high;
	uint64_t *starts;
	bool has_functions;

	struct landmarks_range {
		uint64_t start;
		uint64_t end;
	} * switches;
	size_t switch_count;
};

/* Starts with no function and no switch. */
void landmarks_init(struct landmarks *landmarks, uint64_t low, uint64_t high);
void landmarks_add_function(struct landmarks *landmarks, uint64_t address);

/* Reads the symbols and .framewalk.switch, or ends the run. */
void landmarks_from_elf(struct landmarks *landmarks, const struct elf *elf);

bool landmarks_is_function(const struct landmarks *landmarks, uint64_t address);

/* Whether both addresses are in the code, and in different functions. */
bool landmarks_apart(const struct landmarks *landmarks, uint64_t a, uint64_t b);

static inline bool landmarks_in_switch(const struct landmarks *landmarks,
				       uint64_t pc)
{
	for (size_t i = 0; i < landmarks->switch_count; i++)
		if (pc >= landmarks->switches[i].start &&
		    pc < landmarks->switches[i].end)
			return true;
	return false;
}

#endif
