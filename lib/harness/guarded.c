#include "lib/harness/guarded.h"

#include "lib/base/bytes.h"

/* The instructions that a walk may take before it is said to hang. */
#define PATIENCE 2000000
#define PATIENCE_PER_ENTRY 2000

#define MARGIN 64
#define CANARY UINT64_C(0x5afe5afe5afe5afe)

/*
 * All that a user's walker is handed lies between two fences, and is a copy.
 * The chain's entries come last, so one too many faults at once.
 */
struct contest_desk {
	struct fwalk_target target;
	struct fwalk_regs regs;
	struct fwalk_chain chain;
	uint64_t margin[MARGIN]; /* its last word is a canary */
	uint64_t entry[];
};

/* The walks of one step. They go from the last walker, usually the user's. */
struct round {
	const struct fwalk_regs *regs;
	struct contestant *first;
	/* How many are left: the last of them is to blame if the guard steps in. */
	volatile size_t left;
};

void contest_open(struct contestant *one, const char *name, struct task *task,
		  size_t max_stack)
{
	*one = (struct contestant){ 0 };
	walker_open(&one->walker, name, task);
	if (!one->walker.is_own) {
		one->walk.chain = walker_new_chain(max_stack);
		return;
	}
	one->desk = guard_take_fenced(sizeof(*one->desk) +
				      max_stack * sizeof(uint64_t));
	one->walk.chain =
		(struct fwalk_chain){ one->desk->entry, max_stack, 0 };
}

uint64_t contest_patience(size_t max_stack)
{
	return PATIENCE + PATIENCE_PER_ENTRY * max_stack;
}

static void crash(struct contestant *one, struct guard_failure failure)
{
	one->walk.verdict = VERDICT_CRASHED;
	one->walk.chain.count = 0;
	one->failure = failure;
	one->hangs += failure.hung;
}

/* Returns NULL, or what the walker did wrong. */
static const char *walk_at_desk(struct contestant *one,
				const struct fwalk_regs *regs)
{
	struct contest_desk *desk = one->desk;
	struct fwalk_chain *chain = &one->walk.chain;

	desk->target = one->walker.target;
	desk->regs = *regs;
	desk->chain = *chain;
	desk->margin[MARGIN - 1] = CANARY;
	one->walk.stop =
		one->walker.walk(&desk->target, &desk->regs, &desk->chain);
	chain->count = desk->chain.count;
	if (desk->margin[MARGIN - 1] != CANARY)
		return "it wrote before the start of its chain";
	if (desk->chain.entry != chain->entry ||
	    desk->chain.capacity != chain->capacity)
		return "it changed its chain's entry or capacity";
	return NULL;
}

static void walk_one(struct contestant *one, const struct fwalk_regs *regs)
{
	struct sites_walk *walk = &one->walk;
	const char *offence = NULL;

	if (contest_is_retired(one)) {
		crash(one, (struct guard_failure){ 0 });
		return;
	}
	if (one->desk)
		offence = walk_at_desk(one, regs);
	else
		walk->stop = one->walker.walk(&one->walker.target, regs,
					      &walk->chain);
	if (!offence && walk->chain.count > walk->chain.capacity)
		offence = "its count is more than the chain's capacity";
	if (!offence && (unsigned int)walk->stop >= FWALK_STOP_COUNT)
		offence = "it returned no enum fwalk_stop";
	walk->verdict = VERDICT_EXACT;
	if (offence)
		crash(one, (struct guard_failure){ .cause = offence });
}

static void walk_rest(void *argument)
{
	struct round *round = argument;

	for (; round->left; round->left--)
		walk_one(&round->first[round->left - 1], round->regs);
}

/*
 * One guard covers all the walks of a step, since arming it is not cheap. So a
 * walker has hung only if it had the guard's time to itself; and where that is
 * real time, on a host that may be busy, only if it does so twice.
 */
bool contest_walk(struct contestant *first, size_t count, struct guard *guard,
		  const struct fwalk_regs *regs)
{
	struct round round = { regs, first, count };
	size_t warned = meter.exact ? count : 0;
	bool hung = false;

	while (!guard_call(guard, walk_rest, &round) && round.left) {
		struct contestant *one = &first[round.left - 1];
		struct guard_failure failure = guard_take_failure(guard);

		if (one->desk &&
		    guard_hit_fence(&failure,
				    &one->desk->entry[one->walk.chain.capacity]))
			failure.cause = "it ran past the end of its chain";
		if (failure.hung && round.left != warned) {
			warned = round.left;
			continue;
		}
		crash(one, failure);
		hung |= failure.hung;
		round.left--;
		if (meter.exact)
			warned = round.left;
	}
	return hung;
}
