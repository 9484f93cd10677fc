/* Running code that may fault, hang or overrun, such as a walker under test. */
#ifndef GUARD_H
#define GUARD_H

#include "drivers/source.h"
#include "lib/judge/walk.h"

struct guard {
	struct context context;
	int trap; /* how the last call ended */
	struct source watchdog;
	bool shared; /* the watchdog is the task's own source */
	bool is_watching; /* it may interrupt the current call */
	uint64_t patience;
	uint64_t alarm_set; /* cpu_meter() then; 0 before the first call */
	void (*function)(void *);
	void *argument;
};

/* Set it if guarded code may use the FPU, which holds the active task's registers. */
extern bool guard_saves_units;

/* Code is given at least `patience` instructions. Changes the address space. */
void guard_init(struct guard *guard, const struct source *task_source,
		uint64_t patience);

/* Calls it on a stack of its own. Returns false if it faulted or hung. */
bool guard_call(struct guard *guard, void (*function)(void *), void *argument);

/* The same with no watchdog, for code that is known to end. */
bool guard_call_untimed(struct guard *guard, void (*function)(void *),
			void *argument);

/* The same for a guard that is used only now and then: it leaves no timer set. */
bool guard_call_rarely(struct guard *guard, void (*function)(void *),
		       void *argument);

/* After a call that returned false, once. */
struct walk_failure guard_take_failure(struct guard *guard);

/*
 * Memory between two fences: guarded code faults on the first byte past its
 * end. `size` is a multiple of 8. Call it before guard_init(), and the guard's
 * stack is fenced too.
 */
void *guard_take_fenced(size_t size);

/* Whether the failure was an access just past `end`, the end of such memory. */
bool guard_hit_fence(const struct walk_failure *failure, const void *end);

#endif
