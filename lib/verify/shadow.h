/*
 * The shadow stack: the calls that really executed and have not returned. It
 * uses no unwind table, no frame pointer and no walker.
 */
#ifndef SHADOW_H
#define SHADOW_H

#include "arch/insn.h"
#include "lib/verify/landmarks.h"
#include "lib/verify/verdict.h"

struct shadow_call {
	uint64_t sp;
	bool millicode;
	/* Its target was not a function, so it may have only read the pc. */
	bool doubtful;
};

/*
 * Both arrays fill from their ends downward, so that the pc can be put in front
 * of the return addresses and the truth read off without copying.
 */
struct shadow {
	const struct landmarks *landmarks;
	uint64_t *address;
	struct shadow_call *call;
	size_t capacity;
	size_t top; /* the newest call; `capacity` if there is none */
	bool switching; /* a context switch has begun */
	struct verdict_census census;
};

void shadow_init(struct shadow *shadow, const struct landmarks *landmarks,
		 size_t capacity);

/*
 * Notes that `insn`, at `from`, has run and left the task at `pc` with `sp`.
 * Returns NULL, or how track was lost.
 */
const char *shadow_follow(struct shadow *shadow, const struct insn *insn,
			  uint64_t from, uint64_t pc, uint64_t sp);

/* Good until the next shadow_follow(). */
static inline struct verdict_truth shadow_truth(struct shadow *shadow,
						uint64_t pc)
{
	shadow->address[shadow->top - 1] = pc;
	return (struct verdict_truth){ &shadow->address[shadow->top - 1],
				       shadow->capacity - shadow->top + 1,
				       &shadow->census };
}

#endif
