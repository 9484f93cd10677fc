/* Right, but that its cache has the callers by pc alone. */
#include <fwalk.h>

#define LINES 4096

enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
				const struct fwalk_regs *regs,
				struct fwalk_chain *chain)
{
	static uint64_t callers[LINES];
	uint64_t *caller = &callers[regs->pc / 2 % LINES];
	enum fwalk_stop stop = fwalk_frame(target, regs, chain);

	if (chain->count > 1)
		chain->entry[1] = *caller = *caller ?: chain->entry[1];
	return stop;
}
