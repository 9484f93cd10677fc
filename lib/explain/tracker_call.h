/* Tells the tracker which call runs at each step. */
#ifndef TRACKER_CALL_H
#define TRACKER_CALL_H

#include "lib/explain/tracker.h"

static inline const struct fwalk_regs *
tracker_registers(const struct tracker *tracker)
{
	return &tracker->stepper->task->context.regs;
}

static inline struct shadow_frame tracker_frame(const struct tracker *tracker,
						size_t entry)
{
	return shadow_frame(&tracker->stepper->truth->shadow, entry);
}

/* Sets tracker->call and tracker->writer. Millicode acts for its caller. */
void tracker_find_call(struct tracker *tracker);

/* From tracker.c: looks at the next instruction while its operands are still there. */
void tracker_prepare(struct tracker *tracker);

/* From tracker_skip.c: adds to the running call's saves, if they are kept. */
void tracker_add_save(struct tracker *tracker, uint64_t address,
		      uint32_t flags);

#endif
