/* The copy of the lookup that the walks share. */
#include "lookup.h"

const struct rule *fwalk_lookup(const struct fwalk_target *target,
				uint64_t address, struct lookup *found)
{
	return lookup_inline(target, address, found);
}
