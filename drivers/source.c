/* Running a task for a given distance. */
#include "drivers/source.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"

static inline void arm(const struct source *source, uint64_t distance)
{
	source->driver->arm(((distance << source->shift) + source->lead) *
			    source->counts / source->per);
}

bool source_is_timer(const struct source_driver *driver)
{
	return strcmp(driver->event, "timer") == 0;
}

void source_arm(const struct source *source, uint64_t distance)
{
	arm(source, distance);
}

static __attribute__((noinline)) int run_inexact(const struct source *source,
						 struct context *context,
						 uint64_t *distance)
{
	uint64_t start = source->driver->read();
	uint64_t counts;
	int trap;

	/* A timer that is armed with zero ticks might never fire. */
	arm(source, *distance + (source->per - 1) / source->counts);
	trap = context_run(context);
	counts = source->driver->read() - start;
	source->driver->disarm();
	if (trap != TRAP_INTERRUPT)
		*distance = smaller(counts * source->per / source->counts,
				    *distance);
	return trap;
}

/*
 * Calibration comes through here too, so `lead` is measured on the very
 * instructions that lie between arming and resuming.
 */
int source_run(const struct source *source, struct context *context,
	       uint64_t *distance)
{
	uint64_t wanted = *distance;
	int trap;

	if (!source->exact)
		return run_inexact(source, context, distance);
	arm(source, wanted);
	trap = context_run(context);
	*distance = meter_ran(context);
	/* The detour may also come just after a system call has trapped. */
	if (trap == TRAP_INTERRUPT || *distance > wanted)
		*distance -= smaller(source->detour, *distance);
	if (trap != TRAP_INTERRUPT || *distance < wanted ||
	    source->driver->needs_disarm)
		source->driver->disarm();
	return trap;
}
