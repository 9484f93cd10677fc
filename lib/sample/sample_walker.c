#include "lib/sample/sample_walker.h"

#include "lib/base/bytes.h"
#include "lib/log/log_writer.h"

/* `corrected` walks further than it reports, by an entry for each step of skid. */
#define POLICY_ENTRIES (FWALK_MAX_SKID + 1)

/* A fwalk_walker. It finds its sample_walker from `target`, which lies inside. */
static enum fwalk_stop walk_guarded(const struct fwalk_target *target,
				    const struct fwalk_regs *regs,
				    struct fwalk_chain *chain)
{
	struct sample_walker *walker =
		(void *)((uintptr_t)target -
			 offsetof(struct sample_walker, guarded.walker.target));
	const struct walk *walk = &walker->guarded.walk;
	struct task *task = walker->task;

	guarded_set_capacity(&walker->guarded, chain->capacity);
	if (guarded_walk(&walker->guarded, 1, &walker->guard, regs))
		task_log_progress(task);
	chain->count = walk->chain.count;
	memcpy(chain->entry, walk->chain.entry,
	       chain->count * sizeof(*chain->entry));
	if (walk->verdict != VERDICT_CRASHED)
		return walk->stop;

	/* A system call's step has been counted by the time that it is served. */
	crashes_add(&walker->crashes, &walk->failure,
		    task->steps - task->in_call);
	fwalk_chain_add(chain, regs->pc);
	return SAMPLE_CRASHED;
}

void sample_walker_open(struct sample_walker *walker, const char *name,
			struct task *task, size_t max_stack)
{
	const struct walker *opened = &walker->guarded.walker;

	*walker = (struct sample_walker){ .task = task };
	guarded_open(&walker->guarded, name, task, max_stack + POLICY_ENTRIES);
	walker->sampler.target = &opened->target;
	walker->sampler.walk = opened->is_own ? walk_guarded : opened->walk;
	if (opened->is_own)
		guard_init(&walker->guard, task->source,
			   guarded_patience(max_stack));
}

const char *sample_stop_name(enum fwalk_stop stop)
{
	return stop == SAMPLE_CRASHED ? "crashed" : fwalk_stop_name(stop);
}

void sample_walker_log(const struct sample_walker *walker)
{
	const char *name = walker->guarded.walker.name;

	if (!walker->crashes.count)
		return;
	log_begin("walker");
	log_put_word("name", name);
	log_put_task(walker->task->number);
	log_put_number("crashed", walker->crashes.count);
	crashes_put_retired(&walker->crashes);
	log_end();
	crashes_log(&walker->crashes, name, walker->task->number);
}
