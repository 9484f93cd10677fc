#include "lib/sample/trace.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"
#include "lib/sample/sample_walker.h"
#include "lib/linux/syscall.h"

/* The walk comes first: serving the call may change the registers and stack. */
static void trace_call(struct task *task, struct sample_walker *walker,
		       struct fwalk_chain *chain, uint64_t *count)
{
	const struct thread_call *call = &task->thread->call;
	enum fwalk_stop stop;

	sample_walker_update(walker, task);
	stop = sample_walk(&walker->sampler, &task->context.regs, chain);
	if (!task_serve_call(task))
		return;

	log_begin("syscall");
	log_put_task(task->number);
	log_put_thread(task->thread->id);
	log_put_number("n", ++*count);
	log_put_number("step", call->step);
	log_put_number("number", call->number);
	log_put_word("name", call->kind->name);
	log_put_list("args", call->argument, COUNT_OF(call->argument));
	if (syscall_returns(call->kind) && call->result != CALL_RESTARTS)
		log_put_address("result", (uint64_t)call->result);
	log_put_number("claimed", stop == FWALK_STOP_END);
	log_put_word("stop", sample_stop_name(stop));
	log_put_list("chain", chain->entry, chain->count);
	log_end();
}

void trace_run(struct task *first, const char *walker, size_t max_stack)
{
	struct fwalk_chain chain = walker_new_chain(max_stack);
	struct sample_walker *walkers =
		pool_take(task_count(first) * sizeof(*walkers));
	uint64_t counts[TASK_MAX] = { 0 }, calls = 0;

	task_each(task, first) {
		sample_walker_open(&walkers[task->number], walker, task,
				   max_stack);
		task->stops_at_calls = true;
	}
	task_start(first, SOURCE_MAX_DISTANCE);
	for (struct task *task = first; task; task = task_schedule(task)) {
		task_advance(task, UINT64_MAX);
		while (task->in_call) {
			trace_call(task, &walkers[task->number], &chain,
				   &counts[task->number]);
			task_leave_call(task);
		}
	}
	task_each(task, first)
		calls += counts[task->number];
	log_begin("trace");
	log_put_word("walker", walker);
	log_put_number("calls", calls);
	log_end();
	task_each(task, first)
		sample_walker_log(&walkers[task->number]);
}
