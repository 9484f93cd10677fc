/*
 * Stepping without a timer, and carrying out sequences that a trap between their
 * instructions would break (riscv64's lr and sc).
 */
#ifndef STEP_H
#define STEP_H

#include "arch/context.h"
#include "arch/mmu.h"

/* How step_once() works: "breakpoint" or "per". */
extern const char step_method[];

struct step_result {
	int trap; /* TRAP_DONE if the instruction was simply completed */
	uint64_t steps; /* none if it faulted, or if an interrupt came first */
};

/* Runs one instruction of a user context, in the active address space. */
struct step_result step_once(struct context *context);

/* The ISA promises progress to sequences of at most 16 instructions. */
#define STEP_MAX_SEQUENCE 64

/* Start with it zeroed. While `sequences` is NULL, no help is needed. */
struct step_aid {
	struct step_sequence **sequences; /* a hash table, by address */
	bool *near; /* by step_block(): whether one may lie there */
};

#define STEP_BLOCKS 16384

static inline size_t step_block(uint64_t address)
{
	return address / STEP_MAX_SEQUENCE % STEP_BLOCKS;
}

/* Notes such sequences in `size` bytes of code that will run at `address`. */
void step_scan(struct step_aid *aid, const uint8_t *code, uint64_t size,
	       uint64_t address);

const struct step_sequence *step_find_sequence(const struct step_aid *aid,
					       uint64_t pc);

/*
 * Whether `pc` is past the start of such a sequence, and not past its end. Every
 * sample asks, so most are answered with no call.
 */
static inline bool step_in_sequence(const struct step_aid *aid, uint64_t pc)
{
	return aid->near && aid->near[step_block(pc)] &&
	       step_find_sequence(aid, pc);
}

enum step_advice {
	STEP_FREE, /* the context may run any distance */
	STEP_SINGLE, /* run one instruction, then ask again */
	STEP_EMULATED, /* one instruction has been emulated */
	STEP_FAULTED, /* emulating it gave a fault, as TRAP_FAULT */
};

/* Call it before resuming a context. */
enum step_advice step_assist(const struct step_aid *aid,
			     struct context *context,
			     const struct mmu_space *space);

#endif
