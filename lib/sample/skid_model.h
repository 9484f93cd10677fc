/*
 * The model of skid: the pc is latched at one step, and the interrupt is taken
 * some steps later. The window is what lies between.
 */
#ifndef SKID_MODEL_H
#define SKID_MODEL_H

#include "lib/fwalk/fwalk.h"

/* A window's length is drawn from least..most. */
struct skid_range {
	uint32_t least;
	uint32_t most;
};

/* At most FWALK_MAX_SKID + 1 windows are open at once. */
#define SKID_WINDOWS (FWALK_MAX_SKID + 1)

/* The length of the window that opens at `step`. It depends on nothing else. */
uint32_t skid_draw(struct skid_range range, uint64_t seed, uint64_t step);

/* Adds the field skid=N or skid=A-B to the open record. */
void skid_log_range(struct skid_range range);

#endif
