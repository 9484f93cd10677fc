/*
 * Clocks, sleeps and timers. Every clock starts at zero and advances a nanosecond a
 * step, so a task cannot tell whether it is being interrupted.
 */
#include "lib/base/bytes.h"
#include "lib/linux/wait.h"

#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_BOOTTIME 7 /* the last of the ordinary clocks */

#define TIMER_ABSTIME 1
#define MICROSECOND 1000
#define TIMEVAL_SIZE 16

#define RUSAGE_CHILDREN (-1)
#define RUSAGE_THREAD 1
#define RUSAGE_WORDS 18 /* the first two are the time in user mode */

/* SIGALRM, SIGVTALRM and SIGPROF. */
static const int timer_signals[TIMER_COUNT] = { 14, 26, 27 };

static bool is_clock(uint64_t clock)
{
	return (uint32_t)clock <= CLOCK_BOOTTIME;
}

int64_t serve_clock_gettime(struct task *task, const uint64_t *argument)
{
	int clock = (int)argument[0];
	uint64_t time = task_clock(task);

	if (!is_clock(argument[0]))
		return -EINVAL;
	if (clock == CLOCK_PROCESS_CPUTIME_ID)
		time = task->steps;
	if (clock == CLOCK_THREAD_CPUTIME_ID)
		time = task_thread_steps(task);
	return wait_write_time(task, argument[1], 1, time);
}

int64_t serve_clock_getres(struct task *task, const uint64_t *argument)
{
	if (!is_clock(argument[0]))
		return -EINVAL;
	return argument[1] ? wait_write_time(task, argument[1], 1, 1) : 0;
}

int64_t serve_gettimeofday(struct task *task, const uint64_t *argument)
{
	static const int32_t utc[2];
	uint64_t time = argument[0], zone = argument[1];

	if (zone && !task_write(task, zone, utc, sizeof(utc)))
		return -EFAULT;
	return time ? wait_write_time(task, time, MICROSECOND,
				      task_clock(task)) :
		      0;
}

/* All of a task's time is spent in user mode, and it has no children. */
int64_t serve_times(struct task *task, const uint64_t *argument)
{
	const uint64_t tick = NANOSECONDS / TICKS_PER_SECOND;
	uint64_t ticks[4] = { task->steps / tick };

	if (argument[0] && !task_write(task, argument[0], ticks, sizeof(ticks)))
		return -EFAULT;
	return (int64_t)(task_clock(task) / tick);
}

int64_t serve_getrusage(struct task *task, const uint64_t *argument)
{
	static const uint64_t zeros[RUSAGE_WORDS];
	int who = (int)argument[0];

	if (who < RUSAGE_CHILDREN || who > RUSAGE_THREAD)
		return -EINVAL;
	if (!task_write(task, argument[1], zeros, sizeof(zeros)))
		return -EFAULT;
	if (who == RUSAGE_CHILDREN)
		return 0;
	return wait_write_time(task, argument[1], MICROSECOND,
			       who == RUSAGE_THREAD ? task_thread_steps(task) :
						      task->steps);
}

/* A sleep that is interrupted says at `rest` how much of it is left. */
static int64_t sleep(struct task *task, uint64_t time, bool absolute,
		     uint64_t rest)
{
	const struct thread_call *call = &task->thread->call;
	int64_t result = time ? wait_read_limit(task, time, absolute) : -EFAULT;

	if (result || call->deadline <= task_clock(task))
		return result;
	result = wait_for(task, WAIT_FOR_TIME, 0);
	if (result != -EINTR || absolute || !rest)
		return result;
	return wait_write_time(task, rest, 1, smaller(call->deadline - task_clock(task), WAIT_END_OF_TIME)) ?:
		       result;
}

int64_t serve_nanosleep(struct task *task, const uint64_t *argument)
{
	return sleep(task, argument[0], false, argument[1]);
}

int64_t serve_clock_nanosleep(struct task *task, const uint64_t *argument)
{
	int clock = (int)argument[0];

	if (!is_clock(argument[0]) || clock == CLOCK_PROCESS_CPUTIME_ID ||
	    clock == CLOCK_THREAD_CPUTIME_ID)
		return -EINVAL;
	return sleep(task, argument[2], argument[1] & TIMER_ABSTIME,
		     argument[3]);
}

/* ---- Timers ---- */

static uint64_t timer_now(const struct task *task, enum timer_kind kind)
{
	return kind == ITIMER_REAL ? task_clock(task) : task->steps;
}

uint64_t timer_fire(struct task *task)
{
	uint64_t next = THREAD_NEVER;

	for (enum timer_kind kind = 0; kind < TIMER_COUNT; kind++) {
		struct timer *timer = &task->timers[kind];
		uint64_t now = timer_now(task, kind),
			 interval = timer->interval;

		if (timer->due && timer->due <= now) {
			signal_raise(task, NULL, timer_signals[kind],
				     SI_KERNEL);
			timer->due = interval ? now + interval -
							(now - timer->due) %
								interval :
						0;
		}
		if (timer->due)
			next = smaller(next, task->steps + timer->due - now);
	}
	return next;
}

uint64_t timer_next_signal(const struct task *task)
{
	uint64_t due = task->timers[ITIMER_REAL].due;
	int number = timer_signals[ITIMER_REAL];

	return !due || due >= WAIT_END_OF_TIME ||
			       task->signals.pending.set & SIGNAL_BIT(number) ||
			       signal_is_ignored(&task->signals, number) ?
		       THREAD_NEVER :
		       due;
}

/* In microseconds, rounded up so that a timer that runs never seems to be off. */
static uint64_t timer_rest(const struct task *task, enum timer_kind kind)
{
	uint64_t due = task->timers[kind].due, now = timer_now(task, kind);

	return due ? (due - smaller(now, due - 1) - 1) / MICROSECOND + 1 : 0;
}

static void timer_set(struct task *task, enum timer_kind kind, uint64_t delay,
		      uint64_t interval)
{
	task->timers[kind] = (struct timer){ 0 };
	if (delay)
		task->timers[kind] =
			(struct timer){ timer_now(task, kind) + delay,
					interval };
}

static int64_t timer_report(struct task *task, enum timer_kind kind,
			    uint64_t address)
{
	return wait_write_time(task, address, MICROSECOND, task->timers[kind].interval) ?:
		       wait_write_time(task, address + TIMEVAL_SIZE,
				       MICROSECOND,
				       timer_rest(task, kind) * MICROSECOND);
}

int64_t serve_getitimer(struct task *task, const uint64_t *argument)
{
	uint32_t kind = (uint32_t)argument[0];

	return kind < TIMER_COUNT ? timer_report(task, kind, argument[1]) :
				    -EINVAL;
}

int64_t serve_setitimer(struct task *task, const uint64_t *argument)
{
	uint32_t kind = (uint32_t)argument[0];
	int64_t interval = wait_read_time(task, argument[1], MICROSECOND);
	int64_t delay =
		wait_read_time(task, argument[1] + TIMEVAL_SIZE, MICROSECOND);

	if (kind >= TIMER_COUNT)
		return -EINVAL;
	if (interval < 0 || delay < 0)
		return interval < 0 ? interval : delay;
	if (argument[2] && timer_report(task, kind, argument[2]))
		return -EFAULT;
	timer_set(task, kind, (uint64_t)delay, (uint64_t)interval);
	return 0;
}

int64_t serve_alarm(struct task *task, const uint64_t *argument)
{
	uint64_t rest = timer_rest(task, ITIMER_REAL) * MICROSECOND;
	uint64_t seconds = (rest + NANOSECONDS / 2) / NANOSECONDS;

	timer_set(task, ITIMER_REAL, (uint32_t)argument[0] * NANOSECONDS, 0);
	return rest && !seconds ? 1 : (int64_t)seconds;
}
