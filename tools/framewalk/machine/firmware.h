/* The firmware to boot: the built one, or one linked again with more in it. */
#pragma once

#include "walker/own_walker.h"

/*
 * Links the firmware with the user's own walkers and `objects` (either may be
 * NULL) at `base` (0 for the usual one), and returns its path. With nothing to
 * add or move, that is the built firmware. Asking again costs nothing.
 */
const char *firmware_build(const struct walker_options *options,
			   const struct isa *isa, const struct words *objects,
			   uint64_t base);
