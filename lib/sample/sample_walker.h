/*
 * The walker of a mode that samples. A built-in one is called directly. A user's is
 * called through a wrapper that guards it, so that neither the modes nor the skid
 * policies need know the difference.
 */
#ifndef SAMPLE_WALKER_H
#define SAMPLE_WALKER_H

#include "lib/harness/guarded.h"
#include "lib/judge/crashes.h"

/* The stop reason of a walk that crashed. Its chain is the pc alone. */
#define SAMPLE_CRASHED FWALK_STOP_COUNT

struct sample_walker {
	struct fwalk_sampler sampler; /* how to walk; zero beyond `target` */
	struct guarded guarded;
	struct guard guard;
	struct task *task;
	struct crashes crashes;
};

/* As walker_open(). It serves chains of `max_stack` entries, and a policy's own. */
void sample_walker_open(struct sample_walker *walker, const char *name,
			struct task *task, size_t max_stack);

static inline void sample_walker_update(struct sample_walker *walker,
					const struct task *task)
{
	walker_update(&walker->guarded.walker, task);
}

static inline enum fwalk_stop sample_walk(const struct fwalk_sampler *sampler,
					  const struct fwalk_regs *regs,
					  struct fwalk_chain *chain)
{
	return sampler->walk(sampler->target, regs, chain);
}

const char *sample_stop_name(enum fwalk_stop stop);

/* After the task's end: logs the crashes, if there were any. */
void sample_walker_log(const struct sample_walker *walker);

#endif
