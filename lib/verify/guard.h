/* Running code that may fault or hang, such as a walker under test. */
#ifndef GUARD_H
#define GUARD_H

#include "drivers/source.h"

struct guard {
	struct context context;
	struct source watchdog;
	bool shared; /* the watchdog is the task's own source */
	uint64_t patience;
	uint64_t alarm_set; /* cpu_meter() then; 0 before the first call */
	void *stack_end;
	void (*function)(void *);
	void *argument;
};

/* Code is given at least `patience` instructions. Changes the address space. */
void guard_init(struct guard *guard, const struct source *task_source,
		uint64_t patience);

/* Calls it on a stack of its own. Returns false if it faulted or hung. */
bool guard_call(struct guard *guard, void (*function)(void *), void *argument);

#endif
