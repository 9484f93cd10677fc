/*
 * One thread between two instructions. This is all that the truth and the judge
 * see of a task, so they work as well on the host, from a trace.
 */
#ifndef VIEW_H
#define VIEW_H

#include "lib/base/bytes.h"
#include "lib/elf/module.h"
#include "lib/fwalk/fwalk.h"

struct view {
	const struct fwalk_regs *regs;
	struct fwalk_memory memory;
	/* A later thread's stack, or zeros: the first's is the window of `memory`. */
	uint64_t stack_low, stack_high;
	const struct module *modules;
	bool has_zcmp; /* riscv64: Zcmp and Zcmt have the encodings of c.fsdsp */
	/* Whether the page allows PF_X, or PF_W. It gets memory.context. */
	bool (*allows)(void *context, uint64_t address, unsigned int flag);
	/* It grows whenever constant code is unmapped, or its access changes. */
	uint64_t code_version;
	/* It grows whenever a module joins the list, or leaves it. */
	uint64_t module_version;
	int thread; /* its id. The first thread's may also be 0 */
};

/* A change of the registers that no instruction made. */
struct signal_event {
	enum {
		SIGNAL_DELIVERED, /* pc and sp are what the handler interrupts */
		SIGNAL_FAULTED, /* the same, because an instruction faulted */
		SIGNAL_RETURNED, /* they are what rt_sigreturn has restored */
	} kind;
	uint64_t pc;
	uint64_t sp;
	uint64_t link;
	uint64_t frame;
	uint64_t trampoline;
	bool is_plain; /* the frame is of s390x's older kind */
};

/* Whether `sp` is on the thread's own stack. */
static inline bool view_on_stack(const struct view *view, uint64_t sp)
{
	return view->stack_high ?
		       sp >= view->stack_low && sp <= view->stack_high :
		       sp >= view->memory.low;
}

/* How much of a later thread's stack is shown to walkers, below sp and above. */
#define VIEW_SHOWN_BELOW 512
#define VIEW_SHOWN_ABOVE (64u << 10)

/*
 * Makes `copy` the window of `memory`, with that part of the stack [low, high). The
 * window is empty if sp is on some other stack.
 */
static inline void view_copy_window(struct fwalk_memory *memory, uint64_t *copy,
				    uint64_t sp, uint64_t low, uint64_t high)
{
	memory->window = copy;
	memory->low = memory->high = high;
	sp = round_down(sp, 8);
	low = larger(low, sp - smaller(sp, VIEW_SHOWN_BELOW));
	high = smaller(high, sp + VIEW_SHOWN_ABOVE);
	if (sp >= low && sp <= high &&
	    memory->read(memory->context, low, copy, high - low)) {
		memory->low = low;
		memory->high = high;
	}
}

/* Reads two bytes of an instruction. Returns false if they cannot be run. */
static inline bool view_fetch(const struct view *view, uint64_t address,
			      uint8_t *bytes)
{
	return address % 2 == 0 &&
	       view->allows(view->memory.context, address, PF_X) &&
	       view->memory.read(view->memory.context, address, bytes, 2);
}

/* Whether what is learnt of the code at `pc` holds until code_version grows. */
static inline bool view_is_constant(const struct view *view, uint64_t pc)
{
	return !view->allows(view->memory.context, pc, PF_W);
}

/* The word at `address`, or `otherwise` if it cannot be read. */
static inline uint64_t view_word(const struct view *view, uint64_t address,
				 uint64_t otherwise)
{
	const struct fwalk_memory *memory = &view->memory;
	uint64_t word, offset = address - memory->low;

	/* The truth looks at a few words of the stack at every step. */
	if (offset < memory->high - memory->low && offset % 8 == 0)
		word = ((const uint64_t *)memory->window)[offset / 8];
	else if (!memory->read(memory->context, address, &word, 8))
		return otherwise;
	return __STDC_HOSTED__ && view->modules->elf.swapped ?
		       __builtin_bswap64(word) :
		       word;
}

#endif
