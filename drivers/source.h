/*
 * Interrupt sources, tested and calibrated.
 *
 * A source is *exact* if it can interrupt a task after any given number of
 * instructions, and then distances are in instructions. Otherwise they are in
 * nanoseconds for a timer, and in its own counts for a PMU.
 */
#ifndef SOURCE_H
#define SOURCE_H

#include "drivers/meter.h"
#include "drivers/source_driver.h"
#include "lib/base/bytes.h"

/* Conversions are safe from overflow up to this distance. */
#define SOURCE_MAX_DISTANCE (UINT64_C(1) << 24)

struct source_stop {
	int trap;
	uint64_t distance; /* how far the context went */
};

/*
 * To go a distance d, the device is armed with
 *	((d << shift) + lead) * counts / per.
 */
struct source {
	const struct source_driver *driver;
	bool exact;
	const char *stepper; /* step_method, if that is what makes it exact */
	/* Does source_run()'s work, unless the interrupts themselves are exact. */
	struct source_stop (*run)(const struct source *source,
				  struct context *context, uint64_t wanted);
	unsigned int shift; /* a timer: an instruction takes 2^shift ns */
	uint64_t lead; /* what passes between arming and the task's resuming */
	uint64_t detour; /* instructions that the SBI takes to pass it on to us */
	uint64_t counts; /* a timer has `counts` ticks in `per` nanoseconds */
	uint64_t per;
};

/* What the user asked for. Any name may be NULL. */
struct source_request {
	const char *name;
	const char *event;
	const char *stepper;
	bool prefer_pmu;
	bool need_exact;
	bool may_step; /* the mode stops at every step anyway */
};

bool source_is_timer(const struct source_driver *driver);

/* Picks a source and logs which, or ends the run. Changes the address space. */
void source_choose(struct source *source, const struct source_request *request);

/* Returns NULL, or why the driver is of no use. Changes the address space. */
const char *source_open(struct source *source,
			const struct source_driver *driver);

/*
 * Makes an open source exact by single steps. Returns NULL, or why they do not
 * work. Changes the address space.
 */
const char *source_use_stepper(struct source *source);

/* For source_open(): fills in the constants, and says if they prove exact. */
bool source_calibrate(struct source *source);

/* Arms the source for at least about `distance`, whatever runs meanwhile. */
void source_arm(const struct source *source, uint64_t distance);

/* The same for the driver's second timer, if it has one. Disarms the first. */
void source_set_alarm(const struct source *source, uint64_t distance);

/* The two halves of source_run(). */
int source_enter(const struct source *source, struct context *context,
		 uint64_t distance);
struct source_stop source_run_inexact(const struct source *source,
				      struct context *context, uint64_t wanted);

/* Runs a user context for the distance `wanted`, or until it traps by itself. */
static inline struct source_stop source_run(const struct source *source,
					    struct context *context,
					    uint64_t wanted)
{
	struct source_stop stop;

	if (source->run)
		return source->run(source, context, wanted);
	stop.trap = source_enter(source, context, wanted);
	stop.distance = meter_ran(context);
	if (stop.trap == TRAP_INTERRUPT &&
	    stop.distance == wanted + source->detour &&
	    !source->driver->needs_disarm)
		return (struct source_stop){ TRAP_INTERRUPT, wanted };

	/* The SBI may also take the interrupt after a system call's trap. */
	if (stop.trap == TRAP_INTERRUPT || stop.distance > wanted)
		stop.distance -= smaller(source->detour, stop.distance);
	source->driver->disarm();
	return stop;
}

#endif
