/*
 * Makes the walker of a user's file known to the firmware. The host command
 * links a copy of this to each such file, and writes the name into it.
 */
#include "lib/harness/own/own.h"

/* The host command defines it for a walker that has .o or .a files. */
extern const char own_has_objects[] __attribute__((weak));

/* Only the shim for a Linux tree defines this. */
extern char own_notices[] __attribute__((weak));

extern const char own_walker_name[48];
const char own_walker_name[48] = "unnamed";

static struct walker_runtime runtime = { own_constructors, own_constructors_end,
					 &own_heap, own_has_objects,
					 own_notices };

static enum fwalk_stop walk(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	chain->count = 0;
	return fwalk_user_walk(target, regs, chain);
}

WALKER_KIND(kind, .name = own_walker_name, .walk = walk, .is_own = true,
	    .init = fwalk_user_init, .modules = fwalk_user_modules,
	    .runtime = &runtime);
