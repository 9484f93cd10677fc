/*
 * The `sframe` walker. It knows only what the sections say: it reads no code, and
 * has no cache. Above the innermost frame it has no register but sp and fp.
 */
#include "fwalk_sframe.h"
#include "memory.h"

struct frame {
	const struct fwalk_regs *regs; /* NULL above the innermost */
	uint64_t pc, sp, fp;
	bool has_fp;
	bool interrupted; /* pc is no return address */
};

static inline bool evaluate(const struct fwalk_memory *memory,
			    const struct frame *frame, uint64_t cfa,
			    const struct fwalk_sframe_value *value,
			    uint64_t *result, enum fwalk_stop *stop)
{
	*stop = FWALK_STOP_LOST_REGISTER;
	if (value->base == FWALK_SFRAME_CFA)
		*result = cfa;
	else if (value->base == ISA_SP)
		*result = frame->sp;
	else if (frame->regs)
		*result = frame->regs->reg[(unsigned int)isa_dwarf_register(
						   value->base) %
					   FWALK_REGISTERS];
	else if (value->base == ISA_FP && frame->has_fp)
		*result = frame->fp;
	else
		return false;
	*result += (uint64_t)value->offset;
	*stop = FWALK_STOP_UNREADABLE;
	return !value->in_memory || memory_read(memory, *result, result);
}

/* A call may end its function, so a return address is looked up a byte earlier. */
static bool find_rule(const struct fwalk_sframe *sframe,
		      const struct frame *frame, struct fwalk_sframe_rule *rule,
		      enum fwalk_stop *stop)
{
	uint64_t address = frame->pc - !frame->interrupted;

	*stop = FWALK_STOP_NO_RULE;
	for (; sframe && *stop == FWALK_STOP_NO_RULE; sframe = sframe->next)
		if (fwalk_sframe_find(sframe, address - sframe->bias, rule,
				      stop))
			return true;
	return false;
}

static bool refuse(enum fwalk_stop *stop, enum fwalk_stop reason)
{
	*stop = reason;
	return false;
}

static bool leave(const struct fwalk_target *target, struct frame *frame,
		  enum fwalk_stop *stop)
{
	const struct fwalk_memory *memory = &target->memory;
	struct frame caller = { .regs = NULL };
	struct fwalk_sframe_rule rule;
	uint64_t cfa;

	if (!find_rule(target->state, frame, &rule, stop) ||
	    !evaluate(memory, frame, 0, &rule.cfa, &cfa, stop))
		return false;
	caller.sp = cfa - ISA_CFA_BIAS;
	caller.interrupted = rule.is_signal_frame;
	if (cfa % 8)
		return refuse(stop, FWALK_STOP_MISALIGNED);
	/* A handler may have a stack of its own, and a leaf may have no frame. */
	if (!rule.is_signal_frame &&
	    caller.sp < frame->sp + !frame->interrupted)
		return refuse(stop, FWALK_STOP_BACKWARD);
	if (!evaluate(memory, frame, cfa, &rule.ra, &caller.pc, stop))
		return false;
	if (!caller.pc || caller.pc % 2)
		return refuse(stop, FWALK_STOP_BAD_ADDRESS);
	caller.has_fp =
		evaluate(memory, frame, cfa, &rule.fp, &caller.fp, stop);
	*frame = caller;
	return true;
}

enum fwalk_stop fwalk_sframe_walk(const struct fwalk_target *target,
				  const struct fwalk_regs *regs,
				  struct fwalk_chain *chain)
{
	struct frame frame = { .regs = regs,
			       .pc = regs->pc,
			       .sp = regs->reg[ISA_SP],
			       .interrupted = true };
	enum fwalk_stop stop;

	chain->count = 0;
	while (fwalk_chain_add(chain, frame.pc))
		if (!leave(target, &frame, &stop))
			return stop;
	return FWALK_STOP_FULL;
}
