/* What a system call leaves for the log: refusals, and changes of the modules. */
#include "lib/base/report.h"
#include "lib/linux/file.h"
#include "lib/linux/tree.h"
#include "lib/log/log_writer.h"
#include "lib/task/task.h"

void task_note_limit(struct task *task, enum task_limit limit)
{
	task->notes.limits |= 1u << limit;
}

static void log_limits(struct task *task)
{
	const struct {
		uint64_t most;
		const char *what;
	} limits[] = {
		[TASK_LIMIT_MEMORY] = { task->memory.limit >> 10,
					"KB of memory" },
		[TASK_LIMIT_MAPPINGS] = { MEMORY_MAX_MAPPINGS, "mappings" },
		[TASK_LIMIT_OPEN_FILES] = { FILE_MAX_OPEN, "open files" },
		[TASK_LIMIT_WRITTEN] = { TREE_MAX_WRITTEN >> 20,
					 "MB for the files that it writes" },
		[TASK_LIMIT_THREADS] = { THREAD_MAX, "threads at a time" },
	};
	struct task_notes *notes = &task->notes;

	for (size_t i = 0; i < COUNT_OF(limits); i++)
		if ((notes->limits & ~notes->limits_logged) >> i & 1)
			report_notice("the task was refused more than %lu %s",
				      limits[i].most, limits[i].what);
	notes->limits_logged = notes->limits;
}

static void log_unimplemented(struct task *task, uint64_t number)
{
	struct task_notes *notes = &task->notes;

	for (size_t i = 0; i < notes->unimplemented_count; i++)
		if (notes->unimplemented[i] == number)
			return;
	if (notes->unimplemented_count == COUNT_OF(notes->unimplemented))
		return;
	notes->unimplemented[notes->unimplemented_count++] = number;
	log_begin("unimplemented");
	log_put_task(task->number);
	log_put_number("number", number);
	log_end();
}

void task_log_missing(const struct task *task, const char *path)
{
	log_begin("missing");
	log_put_task(task->number);
	log_put_text("path", path);
	log_end();
}

void task_log_unloaded(const struct task *task)
{
	log_begin("unloaded");
	log_put_task(task->number);
	log_end();
}

/* A task that fails before any code but its loader's has made a call was not loaded. */
static void watch_loader(struct task *task)
{
	const struct module *loader = task->vdso.next;
	uint64_t pc = task->context.regs.pc;

	if (!loader || pc <= loader->code_low || pc > loader->code_high)
		task->notes.is_loading = false;
	else if (task->state == TASK_EXITED && task->exit_status)
		task_log_unloaded(task);
}

void task_log_notes(struct task *task)
{
	const struct thread_call *call = &task->thread->call;

	if (call->result == -ENOSYS)
		log_unimplemented(task, call->number);
	if (task->notes.limits != task->notes.limits_logged)
		log_limits(task);
	if (task->notes.is_loading)
		watch_loader(task);
	if (task->memory.files_changed)
		task_update_modules(task);
}
