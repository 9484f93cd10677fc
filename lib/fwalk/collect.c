/* Linux's 2024 walkers feed a consumer. This gives them the common form. */
#include "collect.h"

enum fwalk_stop fwalk_linux_2024(const struct fwalk_target *target,
				 const struct fwalk_regs *regs,
				 struct fwalk_chain *chain)
{
	struct collector collector = collect_into(chain);

	fwalk_linux_2024_each(target, regs, collect, &collector);
	return collector.stop;
}
