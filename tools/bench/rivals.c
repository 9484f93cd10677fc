#include "rivals.h"

#include <unwind.h>

#include "machine.h"

enum fwalk_stop rivals_floor(const struct fwalk_target *target,
			     const struct fwalk_regs *regs,
			     struct fwalk_chain *chain)
{
	uint64_t least = target->memory.low - (uint64_t)MACHINE_LINK;
	uint64_t most =
		target->memory.high - (uint64_t)MACHINE_RETURN_ADDRESS - 8;
	uint64_t link = machine_first_link(regs);
	uint64_t *out = chain->entry, *end = out + chain->capacity;

	*out++ = regs->pc;
	while (link >= least && link <= most && out != end) {
		const char *frame = (const char *)link;

		*out++ = *(const uint64_t *)(frame + MACHINE_RETURN_ADDRESS);
		link = *(const uint64_t *)(frame + MACHINE_LINK);
	}
	chain->count = (size_t)(out - chain->entry);
	return link ? FWALK_STOP_OFF_STACK : FWALK_STOP_END;
}

struct backtrace {
	struct fwalk_chain *chain;
	int skip;
};

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *context,
				      void *argument)
{
	struct backtrace *backtrace = argument;
	struct fwalk_chain *chain = backtrace->chain;
	uint64_t address = _Unwind_GetIP(context);

	/* libgcc reports a last frame at 0, beyond the outermost function. */
	if (backtrace->skip-- > 0 || !address)
		return _URC_NO_REASON;
	if (chain->count == chain->capacity)
		return _URC_NORMAL_STOP;
	chain->entry[chain->count++] = address;
	return _URC_NO_REASON;
}

enum fwalk_stop rivals_libgcc(const struct fwalk_target *target,
			      const struct fwalk_regs *regs,
			      struct fwalk_chain *chain)
{
	/* libgcc can only start from here, three frames inside the chain. */
	struct backtrace backtrace = { chain, 3 };

	(void)target;
	chain->entry[0] = regs->pc;
	chain->count = 1;
	return _Unwind_Backtrace(take_frame, &backtrace) == _URC_END_OF_STACK ?
		       FWALK_STOP_END :
		       FWALK_STOP_NO_RULE;
}
