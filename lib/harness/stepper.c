#include "lib/harness/stepper.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

/* More than fit on the stack, where a frame takes at least 16 bytes. */
#define MAX_CALLS 600000
_Static_assert(MAX_CALLS > TASK_STACK_SIZE / 16, "the stack overflows first");

/* Later losses of track are not logged. Their steps are unjudged all the same. */
#define LOGGED_LOSSES 8

/* The tasks that follow need their shadow stacks too, and all of them a heap. */
void stepper_init(struct stepper *stepper, struct task *task)
{
	size_t room = pool_left() / task_count(task) / 3 / SHADOW_ENTRY_SIZE;

	*stepper = (struct stepper){
		.task = task,
		.thread = task->thread,
		.threads = pool_take_zeroed(THREAD_MAX *
					    sizeof(struct truth_thread)),
		.truth = truth_open(&task->view, smaller(MAX_CALLS, room)),
	};
}

/* The run goes on if the truth can. */
static void log_loss(struct stepper *stepper)
{
	const struct truth *truth = stepper->truth;

	if (truth->lost == shadow_full)
		report_error(REPORT_LOST,
			     "the shadow stack lost track: %s of %lu",
			     truth->lost, truth->shadow.capacity - 1);
	else if (truth_has_failed(truth))
		report_error(REPORT_LOST, "the shadow stack lost track: %s",
			     truth->lost);
	else {
		log_begin("lost");
		log_put_text("cause", truth->lost);
	}
	log_put_task(stepper->task->number);
	log_put_thread(stepper->thread->id);
	log_put_address("pc", stepper->task->context.regs.pc);
	log_put_address("from", truth->lost_from);
	log_put_number("step", stepper->count);
	log_end();
}

/* A run that is cut short on a double step still has its second half to give. */
static bool is_over(const struct stepper *stepper)
{
	const struct task *task = stepper->task;

	return task->state != TASK_RUNNING && task->steps <= stepper->count;
}

/* As truth_follow(). */
static bool follow(struct stepper *stepper)
{
	const struct thread *last = stepper->thread,
			    *now = stepper->task->thread;
	struct truth_thread *left = &stepper->threads[last->place];
	const struct signal_event *events;
	size_t count = task_signal_events(stepper->task, &events);

	if (now == last)
		return truth_follow(stepper->truth, events, count);
	stepper->thread = now;
	if (last->state == THREAD_EXITED) {
		*left = (struct truth_thread){ 0 };
		left = NULL;
	}
	return truth_switch(stepper->truth, left, &stepper->threads[now->place],
			    events, count);
}

/* Returns false if the truth cannot go on. */
static bool follow_instruction(struct stepper *stepper)
{
	/* After a wild jump, the fault that must follow is the better report. */
	if (!follow(stepper) || !stepper->truth->lost)
		return true;
	if (truth_has_failed(stepper->truth)) {
		log_loss(stepper);
		stepper->task->state = TASK_FAILED;
		return false;
	}
	if (stepper->losses++ < LOGGED_LOSSES)
		log_loss(stepper);
	return true;
}

static bool run_instruction(struct stepper *stepper)
{
	task_advance(stepper->task, stepper->count);
	return !is_over(stepper) && follow_instruction(stepper);
}

void stepper_skip(struct stepper *stepper, uint64_t steps, bool follows)
{
	stepper->count = stepper->task->steps += steps;
	if (follows)
		follow_instruction(stepper);
}

bool stepper_next(struct stepper *stepper)
{
	/* The task is already there at step 0, after a double step, and after a skip. */
	if (stepper->task->steps < stepper->count ? !run_instruction(stepper) :
						    is_over(stepper))
		return false;
	stepper->step = stepper->count++;
	return true;
}
