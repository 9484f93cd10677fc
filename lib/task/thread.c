/* Making threads. */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/task/task.h"

void task_create_thread(struct task *task, uint64_t pc, uint64_t sp)
{
	task->thread = pool_take(sizeof(*task->thread));
	memset(task->thread, 0, sizeof(*task->thread));
	signal_init(task);
	context_init(&task->context, pc, sp);
}
