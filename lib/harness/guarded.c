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
struct guarded_copies {
	struct fwalk_target target;
	struct fwalk_regs regs;
	struct fwalk_chain chain;
	uint64_t words[]; /* a margin that ends in a canary, then the entries */
};

/* The walks of one step. They go from the last walker, usually the user's. */
struct round {
	const struct fwalk_regs *regs;
	struct guarded *first;
	/* How many are left: the last of them is to blame if the guard steps in. */
	volatile size_t left;
};

void guarded_open(struct guarded *one, const char *name, struct task *task,
		  size_t max_stack)
{
	*one = (struct guarded){ 0 };
	walker_open(&one->walker, name, task);
	if (!one->walker.is_own) {
		one->walk.chain = walker_new_chain(max_stack);
		return;
	}
	one->copies = guard_take_fenced(
		sizeof(*one->copies) + (MARGIN + max_stack) * sizeof(uint64_t));
	one->walk.chain = (struct fwalk_chain){ one->copies->words + MARGIN,
						max_stack, 0 };
}

void guarded_set_capacity(struct guarded *one, size_t capacity)
{
	struct fwalk_chain *chain = &one->walk.chain;

	chain->entry = chain->entry + chain->capacity - capacity;
	chain->capacity = capacity;
}

uint64_t guarded_patience(size_t max_stack)
{
	return PATIENCE + PATIENCE_PER_ENTRY * max_stack;
}

static void crash(struct guarded *one, struct walk_failure failure)
{
	one->walk.verdict = VERDICT_CRASHED;
	one->walk.chain.count = 0;
	one->walk.failure = failure;
	one->hangs += failure.hung;
}

/* Returns NULL, or what the walker did wrong. */
static const char *walk_on_copies(struct guarded *one,
				  const struct fwalk_regs *regs)
{
	struct guarded_copies *copies = one->copies;
	struct fwalk_chain *chain = &one->walk.chain;

	copies->target = one->walker.target;
	copies->regs = *regs;
	copies->chain = *chain;
	chain->entry[-1] = CANARY;
	one->walk.stop = one->walker.walk(&copies->target, &copies->regs,
					  &copies->chain);
	chain->count = copies->chain.count;
	if (chain->entry[-1] != CANARY)
		return "it wrote before the start of its chain";
	if (copies->chain.entry != chain->entry ||
	    copies->chain.capacity != chain->capacity)
		return "it changed its chain's entry or capacity";
	return NULL;
}

const char *guarded_mistake(const struct walk *walk)
{
	if (walk->chain.count > walk->chain.capacity)
		return "its count is more than the chain's capacity";
	if ((unsigned int)walk->stop >= FWALK_STOP_COUNT)
		return "it returned no enum fwalk_stop";
	return NULL;
}

static void walk_one(struct guarded *one, const struct fwalk_regs *regs)
{
	struct walk *walk = &one->walk;
	const char *mistake = NULL;

	if (one->hangs >= WALK_MAX_HANGS) {
		crash(one, (struct walk_failure){ 0 });
		return;
	}
	if (one->copies)
		mistake = walk_on_copies(one, regs);
	else
		walk->stop = one->walker.walk(&one->walker.target, regs,
					      &walk->chain);
	mistake = mistake ?: guarded_mistake(walk);
	walk->verdict = VERDICT_EXACT;
	if (mistake)
		crash(one, (struct walk_failure){ .cause = mistake });
}

static void walk_rest(void *argument)
{
	struct round *round = argument;

	for (; round->left; round->left--)
		walk_one(&round->first[round->left - 1], round->regs);
}

/* Every loop in libfwalk is bounded, so only a user's walker needs the watchdog. */
static bool run_round(struct guard *guard, struct round *round)
{
	for (size_t i = 0; i < round->left; i++)
		if (round->first[i].walker.is_own)
			return guard_call(guard, walk_rest, round);
	return guard_call_untimed(guard, walk_rest, round);
}

/*
 * One guard covers all the walks of a step, since arming it is not cheap. So a
 * walker has hung only if it had the guard's time to itself; and where that is
 * real time, on a host that may be busy, only if it does so twice.
 */
bool guarded_walk(struct guarded *first, size_t count, struct guard *guard,
		  const struct fwalk_regs *regs)
{
	struct round round = { regs, first, count };
	size_t warned = meter.exact ? count : 0;
	bool hung = false;

	while (!run_round(guard, &round) && round.left) {
		struct guarded *one = &first[round.left - 1];
		struct walk_failure failure = guard_take_failure(guard);

		if (one->copies &&
		    guard_hit_fence(
			    &failure,
			    &one->walk.chain.entry[one->walk.chain.capacity]))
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
