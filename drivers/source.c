/* Running a task for a given distance. */
#include "drivers/source.h"

#include "lib/base/bytes.h"

static inline uint64_t counts_for(const struct source *source,
				  uint64_t distance)
{
	return ((distance << source->shift) + source->lead) * source->counts /
	       source->per;
}

bool source_is_timer(const struct source_driver *driver)
{
	return strcmp(driver->event, "timer") == 0;
}

void source_arm(const struct source *source, uint64_t distance)
{
	source->driver->arm(counts_for(source, distance));
}

void source_set_alarm(const struct source *source, uint64_t distance)
{
	source->driver->set_alarm(counts_for(source, distance));
	/* The last alarm's interrupt may still be pending. */
	source->driver->disarm();
}

struct source_stop source_run_inexact(const struct source *source,
				      struct context *context, uint64_t wanted)
{
	uint64_t start = source->driver->read();
	/* A timer that is armed with zero ticks might never fire. */
	int trap = source_enter(source, context,
				wanted + (source->per - 1) / source->counts);
	uint64_t went =
		(source->driver->read() - start) * source->per / source->counts;

	source->driver->disarm();
	return (struct source_stop){ trap, trap == TRAP_INTERRUPT ?
						   wanted :
						   smaller(went, wanted) };
}

/*
 * Calibration comes through here too, so `lead` is measured on the very
 * instructions that lie between arming and resuming.
 */
int source_enter(const struct source *source, struct context *context,
		 uint64_t distance)
{
	source->driver->arm(counts_for(source, distance));
	return context_run(context);
}
