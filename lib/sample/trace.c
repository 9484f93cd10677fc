#include "lib/sample/trace.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"
#include "lib/sample/sample_walker.h"
#include "lib/linux/syscall.h"

/* The walk comes first: serving the call may change the registers and stack. */
static void trace_call(struct task *task, const struct sample_walker *walker,
		       struct fwalk_chain *chain)
{
	const struct thread_call *call = &task->thread->call;
	uint64_t step = task->steps - 1;
	enum fwalk_stop stop;

	stop = sample_walk(&walker->sampler, &task->context.regs, chain);
	task_finish_call(task);

	log_begin("syscall");
	log_put_task(task->number);
	log_put_number("n", task->syscalls);
	log_put_number("step", step);
	log_put_number("number", call->number);
	log_put_word("name", call->kind->name);
	log_put_list("args", call->argument, COUNT_OF(call->argument));
	if (syscall_returns(call->kind))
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
	uint64_t calls = 0;

	task_each(task, first) {
		sample_walker_open(&walkers[task->number], walker, task,
				   max_stack);
		task->stops_at_calls = true;
	}
	task_start(first, SOURCE_MAX_DISTANCE);
	for (struct task *task = first; task; task = task_schedule(task)) {
		task_advance(task, UINT64_MAX);
		if (task->in_call) {
			trace_call(task, &walkers[task->number], &chain);
			calls++;
		}
	}
	log_begin("trace");
	log_put_word("walker", walker);
	log_put_number("calls", calls);
	log_end();
	task_each(task, first)
		sample_walker_log(&walkers[task->number]);
}
