#include "lib/harness/stepper.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "sigframe.h"

/* More than fit on the stack, where a frame takes at least 16 bytes. */
#define MAX_CALLS 600000
_Static_assert(MAX_CALLS > TASK_STACK_SIZE / 16, "the stack overflows first");

/* Finds the next instruction. Returns false if the task cannot run it. */
static inline bool decode(struct stepper *stepper)
{
	const struct task *task = stepper->task;
	uint64_t pc = task->context.regs.pc;
	struct stepper_decoded *known =
		&stepper->decoded[pc / 2 % STEPPER_DECODED];

	if (pc && known->pc == pc) {
		stepper->insn = known->insn;
		return true;
	}
	if (!insn_decode(&stepper->insn, &task->space, &task->context.regs))
		return false;
	if (!stepper->insn.varies && !mmu_find(&task->space, pc, MMU_WRITE))
		*known = (struct stepper_decoded){ pc, stepper->insn };
	return true;
}

/* The tasks that follow need theirs too, and all of them a heap. */
static size_t call_limit(const struct task *task)
{
	size_t tasks = 1;

	while ((task = task->next))
		tasks++;
	return smaller(MAX_CALLS, pool_left() / tasks / 3 / SHADOW_ENTRY_SIZE);
}

void stepper_init(struct stepper *stepper, struct task *task)
{
	memset(stepper, 0, sizeof(*stepper));
	stepper->task = task;
	landmarks_from_elf(&stepper->landmarks, &task->elf);
	shadow_init(&stepper->shadow, &stepper->landmarks, call_limit(task) + 1,
		    task->context.regs.reg[CPU_SP]);
	decode(stepper);
}

static void lose_track(struct stepper *stepper)
{
	if (stepper->lost == shadow_full)
		report_error(REPORT_LOST,
			     "the shadow stack lost track: %s of %lu",
			     stepper->lost, stepper->shadow.capacity - 1);
	else
		report_error(REPORT_LOST, "the shadow stack lost track: %s",
			     stepper->lost);
	task_log_number(stepper->task);
	log_put_address("pc", stepper->task->context.regs.pc);
	log_put_address("from", stepper->lost_from);
	log_put_number("step", stepper->count);
	log_end();
	stepper->task->state = TASK_FAILED;
}

/* A run that is cut short on a double step still has its second half to give. */
static bool is_over(const struct stepper *stepper)
{
	const struct task *task = stepper->task;

	return task->state != TASK_RUNNING && task->steps <= stepper->count;
}

static const char *follow_event(struct shadow *shadow,
				const struct signal_event *event)
{
	if (event->kind == SIGNAL_RETURNED)
		return shadow_leave_handler(shadow, event->pc, event->sp,
					    event->link);
	return shadow_enter_handler(shadow, event->pc, event->trampoline,
				    event->frame);
}

/* Tells the shadow stack of the instruction at `from`, then of any signals. */
static const char *follow(struct stepper *stepper, uint64_t from)
{
	const struct fwalk_regs *regs = &stepper->task->context.regs;
	struct shadow *shadow = &stepper->shadow;
	const struct signal_event *events;
	size_t count = task_signal_events(stepper->task, &events);
	const char *lost = NULL;

	if (!count)
		return shadow_follow(shadow, &stepper->insn, from, regs->pc,
				     regs->reg[CPU_SP]);
	if (events[0].kind == SIGNAL_DELIVERED)
		lost = shadow_follow(shadow, &stepper->insn, from, events[0].pc,
				     events[0].sp);
	for (size_t i = 0; i < count && !lost; i++)
		lost = follow_event(shadow, &events[i]);
	return lost;
}

static uint64_t word_at(const struct task *task, uint64_t address)
{
	uint64_t word = 0;

	task_read(task, address, &word, sizeof(word));
	return word;
}

static void watch_signal_frame(struct stepper *stepper)
{
	uint64_t frame = shadow_signal_frame(&stepper->shadow);
	const struct task *task = stepper->task;
	struct shadow_context saved;

	if (!frame)
		return;
	saved.pc = word_at(task, frame + SIGFRAME_PC);
	saved.sp = word_at(task, frame + SIGFRAME_REG(CPU_SP));
	saved.link = word_at(task, frame + SIGFRAME_REG(CPU_LINK));
	saved.frame = word_at(task, frame + SIGFRAME_REG(CPU_FRAME));
	shadow_watch_context(&stepper->shadow, &saved);
}

static bool run_instruction(struct stepper *stepper)
{
	struct task *task = stepper->task;
	uint64_t from = task->context.regs.pc;

	task_advance(task, stepper->count);
	if (is_over(stepper))
		return false;
	if (!stepper->lost) {
		stepper->lost = follow(stepper, from);
		stepper->lost_from = from;
		watch_signal_frame(stepper);
	}
	/* After a wild jump, the fault that must follow is the better report. */
	if (decode(stepper) && stepper->lost) {
		lose_track(stepper);
		return false;
	}
	return true;
}

bool stepper_next(struct stepper *stepper)
{
	struct task *task = stepper->task;
	uint64_t pc;

	/* The task is already there at step 0, and after a double step. */
	if (task->steps < stepper->count ? !run_instruction(stepper) :
					   is_over(stepper))
		return false;
	pc = task->context.regs.pc;
	stepper->step = stepper->count++;
	stepper->judged = shadow_has_truth(&stepper->shadow, pc);
	stepper->truth = shadow_truth(&stepper->shadow, pc);
	return true;
}
