/* The system calls for signals. A task can send them only to itself and its threads. */
#include "lib/base/bytes.h"
#include "lib/linux/wait.h"

enum {
	SIG_BLOCK,
	SIG_UNBLOCK,
	SIG_SETMASK
};

#define SET_SIZE sizeof(uint64_t)

/* Far beyond any run, and safe to add to. */
#define MAX_DELAY (UINT64_C(1) << 62)

static bool is_signal(int number)
{
	return number >= 1 && number <= SIGNAL_COUNT;
}

/* The signal 0 only asks whether the receiver exists. */
static int64_t send(struct task *task, struct thread *thread, int number,
		    int code)
{
	if (number && !is_signal(number))
		return -EINVAL;
	if (number)
		signal_raise(task, thread, number, code);
	return 0;
}

int64_t serve_kill(struct task *task, const uint64_t *argument)
{
	int receiver = (int)argument[0];

	/* 0 names the caller's process group. */
	if (receiver && receiver != TASK_PID)
		return -ESRCH;
	return send(task, NULL, (int)argument[1], SI_USER);
}

int64_t serve_tkill(struct task *task, const uint64_t *argument)
{
	struct thread *thread = thread_find(task, (int)argument[0]);

	return thread ? send(task, thread, (int)argument[1], SI_TKILL) : -ESRCH;
}

int64_t serve_tgkill(struct task *task, const uint64_t *argument)
{
	return (int)argument[0] == TASK_PID ? serve_tkill(task, argument + 1) :
					      -ESRCH;
}

static void discard(struct task *task, int number)
{
	task->signals.pending.set &= ~SIGNAL_BIT(number);
	thread_each(thread, task->thread)
		thread->signals.pending.set &= ~SIGNAL_BIT(number);
}

int64_t serve_rt_sigaction(struct task *task, const uint64_t *argument)
{
	struct signals *signals = &task->signals;
	size_t last = signal_action_has_restorer ? 3 : 2;
	size_t size = (last + 1) * sizeof(uint64_t);
	int number = (int)argument[0];
	struct signal_action old;
	uint64_t word[4];

	if (argument[3] != SET_SIZE || !is_signal(number) ||
	    (argument[1] && SIGNAL_BIT(number) & SIGNAL_UNSTOPPABLE))
		return -EINVAL;
	old = signals->action[number];
	if (argument[1]) {
		if (!task_read(task, argument[1], word, size))
			return -EFAULT;
		signals->action[number] = (struct signal_action){
			.handler = word[0],
			.flags = word[1],
			.restorer = signal_action_has_restorer ? word[2] : 0,
			.blocked = word[last] & ~SIGNAL_UNSTOPPABLE,
		};
		if (signal_is_ignored(signals, number))
			discard(task, number);
	}
	word[0] = old.handler;
	word[1] = old.flags;
	word[2] = old.restorer;
	word[last] = old.blocked;
	return !argument[2] || task_write(task, argument[2], word, size) ?
		       0 :
		       -EFAULT;
}

int64_t serve_rt_sigprocmask(struct task *task, const uint64_t *argument)
{
	uint64_t old = task->thread->signals.blocked;
	int how = (int)argument[0];
	uint64_t set;

	if (argument[3] != SET_SIZE)
		return -EINVAL;
	if (argument[1]) {
		if (!task_read(task, argument[1], &set, SET_SIZE))
			return -EFAULT;
		if (how == SIG_BLOCK)
			set |= old;
		else if (how == SIG_UNBLOCK)
			set = old & ~set;
		else if (how != SIG_SETMASK)
			return -EINVAL;
		task->thread->signals.blocked = set & ~SIGNAL_UNSTOPPABLE;
	}
	return !argument[2] || task_write(task, argument[2], &old, SET_SIZE) ?
		       0 :
		       -EFAULT;
}

int64_t serve_rt_sigpending(struct task *task, const uint64_t *argument)
{
	uint64_t set = signal_pending(task, task->thread);

	if (argument[1] > SET_SIZE)
		return -EINVAL;
	return task_write(task, argument[0], &set, argument[1]) ? 0 : -EFAULT;
}

int64_t serve_pause(struct task *task, const uint64_t *argument)
{
	(void)argument;
	return wait_for(task, WAIT_FOR_SIGNALS, 0);
}

int64_t serve_rt_sigsuspend(struct task *task, const uint64_t *argument)
{
	if (!argument[0])
		return -EFAULT;
	return wait_with_mask(task, argument[0], argument[1]) ?:
		       serve_pause(task, argument);
}

int64_t serve_rt_sigtimedwait(struct task *task, const uint64_t *argument)
{
	struct thread_call *call = &task->thread->call;
	int64_t error = wait_read_limit(task, argument[2], false);
	struct signal_info info;
	uint64_t set;

	if (error || argument[3] != SET_SIZE)
		return error ?: -EINVAL;
	if (!task_read(task, argument[0], &set, SET_SIZE))
		return -EFAULT;
	call->awaited = set & ~SIGNAL_UNSTOPPABLE;
	set = call->awaited & signal_pending(task, task->thread);
	for (int number = 1; number <= SIGNAL_COUNT; number++) {
		if (!(set & SIGNAL_BIT(number)))
			continue;
		signal_take(task, number, &info);
		return !argument[1] || task_write(task, argument[1], &info,
						  sizeof(info)) ?
			       number :
			       -EFAULT;
	}
	return wait_for(task, WAIT_FOR_SIGNALS, -EAGAIN);
}

int64_t serve_sigaltstack(struct task *task, const uint64_t *argument)
{
	struct signal_stack old = signal_get_stack(task), new;

	if (argument[0]) {
		int64_t error;

		if (!task_read(task, argument[0], &new, sizeof(new)))
			return -EFAULT;
		error = signal_set_stack(task, new);
		if (error)
			return error;
	}
	return !argument[1] || task_write(task, argument[1], &old,
					  sizeof(old)) ?
		       0 :
		       -EFAULT;
}

static void leave_rt_frame(struct task *task)
{
	signal_return(task, false);
	task->in_call = false;
}

static void leave_plain_frame(struct task *task)
{
	signal_return(task, true);
	task->in_call = false;
}

int64_t serve_rt_sigreturn(struct task *task, const uint64_t *argument)
{
	(void)argument;
	call_unobserved(task, leave_rt_frame);
	return 0;
}

int64_t serve_sigreturn(struct task *task, const uint64_t *argument)
{
	(void)argument;
	call_unobserved(task, leave_plain_frame);
	return 0;
}

static int64_t arm(struct task *task, struct signal_trigger trigger)
{
	if (!is_signal(trigger.number))
		return -EINVAL;
	return signal_add_trigger(task, trigger) ? 0 : -EAGAIN;
}

int64_t serve_raise_at(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[1];

	if (address % sizeof(context_breakpoint) ||
	    !mmu_find(&task->space, address, MMU_EXECUTE))
		return -EFAULT;
	return arm(task, (struct signal_trigger){ .number = (int)argument[0],
						  .address = address });
}

int64_t serve_raise_after(struct task *task, const uint64_t *argument)
{
	uint64_t step = task->steps + smaller(argument[1], MAX_DELAY);

	return arm(task, (struct signal_trigger){ .number = (int)argument[0],
						  .step = step });
}
