/*
 * Delivering signals, and returning from them. Delivery saves every register in
 * a frame on the task's stack, and makes it look as if the vDSO's trampoline had
 * called the handler. The trampoline's system call loads them all back.
 */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/linux/errors.h"
#include "lib/task/task.h"

#define SA_NODEFER 0x40000000u
#define SA_RESETHAND 0x80000000u

#define MINSIGSTKSZ 2048

#define SEGV_MAPERR 1
#define SEGV_ACCERR 2

/*
 * By default CHLD, CONT, URG and WINCH do nothing. Nor do the four between them,
 * which would stop the task: there is nobody to continue it.
 */
#define IGNORED_BY_DEFAULT ((SIGNAL_BIT(24) - SIGNAL_BIT(17)) | SIGNAL_BIT(28))

/* A shell shows death by a signal as this status plus the signal's number. */
#define KILLED_STATUS 128

static const struct signal_stack no_stack = { .flags = SS_DISABLE };

static struct signal_frame *choose_frame(struct task *task, bool is_plain)
{
	struct signal_frame *frame = &task->signals.frame;

	frame->is_plain = is_plain;
	frame->size = signal_frame_size(&task->units, is_plain);
	return frame;
}

void signal_init(struct task *task)
{
	struct signal_frame *frame = choose_frame(task, false);

	frame->bytes = pool_take(frame->size);
	task->thread->signals.stack = no_stack;
}

void signal_raise(struct task *task, struct thread *thread, int number,
		  int code)
{
	struct signal_pending *pending = thread ? &thread->signals.pending :
						  &task->signals.pending;

	if (!(pending->set & SIGNAL_BIT(number)))
		pending->code[number] = (int16_t)code;
	pending->set |= SIGNAL_BIT(number);
}

uint64_t signal_pending(const struct task *task, const struct thread *thread)
{
	return task->signals.pending.set | thread->signals.pending.set;
}

int signal_next(const struct task *task, const struct thread *thread)
{
	uint64_t set = signal_pending(task, thread) & ~thread->signals.blocked;

	for (int number = 1; set; number++, set >>= 1)
		if (set & 1 && !signal_is_ignored(&task->signals, number))
			return number;
	return 0;
}

void signal_restore_mask(struct task *task)
{
	struct thread_signals *own = &task->thread->signals;

	if (own->mask_is_borrowed)
		own->blocked = own->usual_mask;
	own->mask_is_borrowed = false;
}

bool signal_is_ignored(const struct signals *signals, int number)
{
	uint64_t handler = signals->action[number].handler;

	return handler == SIGNAL_IGNORE ||
	       (handler == SIGNAL_DEFAULT &&
		IGNORED_BY_DEFAULT & SIGNAL_BIT(number));
}

/* A stack with SS_AUTODISARM is disabled while it is in use. */
static bool on_alternate_stack(const struct task *task, uint64_t sp)
{
	const struct signal_stack *stack = &task->thread->signals.stack;

	return !(stack->flags & SS_AUTODISARM) &&
	       sp - 1 - stack->base < stack->size;
}

struct signal_stack signal_get_stack(const struct task *task)
{
	struct signal_stack stack = task->thread->signals.stack;

	stack.flags &= SS_AUTODISARM;
	if (!stack.size)
		stack.flags |= SS_DISABLE;
	else if (on_alternate_stack(task, task->context.regs.reg[CPU_SP]))
		stack.flags |= SS_ONSTACK;
	return stack;
}

int64_t signal_set_stack(struct task *task, struct signal_stack stack)
{
	uint32_t mode = stack.flags & ~SS_AUTODISARM;

	if (on_alternate_stack(task, task->context.regs.reg[CPU_SP]))
		return -EPERM;
	if (mode > SS_DISABLE)
		return -EINVAL;
	stack.padding = 0;
	if (mode == SS_DISABLE)
		stack.base = stack.size = 0;
	else if (stack.size < MINSIGSTKSZ)
		return -ENOMEM;
	task->thread->signals.stack = stack;
	return 0;
}

/* Notes an event, with the pc and sp that the task has now. */
static void note(struct task *task, struct signal_event event)
{
	struct thread_signals *signals = &task->thread->signals;

	if (signals->event_step != task_thread_steps(task))
		signals->event_count = 0;
	signals->event_step = task_thread_steps(task);
	event.pc = task->context.regs.pc;
	event.sp = task->context.regs.reg[CPU_SP];
	event.link = task->context.regs.reg[CPU_LINK];
	event.frame = task->signals.frame.address;
	event.is_plain = task->signals.frame.is_plain;
	/* It fills up only with an inexact source, where no mode reads it. */
	if (signals->event_count < COUNT_OF(signals->events))
		signals->events[signals->event_count++] = event;
}

/* Returns false if the frame would run off the end of the alternate stack. */
static bool place_frame(struct task *task, const struct signal_action *action)
{
	const struct signal_stack *stack = &task->thread->signals.stack;
	struct signal_frame *frame = &task->signals.frame;
	uint64_t sp = task->context.regs.reg[CPU_SP];

	if (action->flags & SA_ONSTACK && stack->size &&
	    !on_alternate_stack(task, sp))
		sp = stack->base + stack->size;
	frame->address = round_down(sp - frame->size, signal_frame_alignment);
	return !on_alternate_stack(task, sp) ||
	       on_alternate_stack(task, frame->address);
}

/* Returns false, having changed nothing, if there is no place for the frame. */
static bool enter_handler(struct task *task, const struct signal_info *info,
			  struct signal_event event)
{
	struct thread_signals *own = &task->thread->signals;
	struct signal_action *action = &task->signals.action[info->number];
	bool is_plain = signal_frame_can_be_plain &&
			!(action->flags & SA_SIGINFO);
	struct signal_frame *frame = choose_frame(task, is_plain);
	struct signal_notes notes = { *info, own->stack,
				      own->mask_is_borrowed ? own->usual_mask :
							      own->blocked };

	if (!place_frame(task, action))
		return false;
	context_units_save(&task->units);
	memset(frame->bytes, 0, frame->size);
	signal_frame_fill(frame, &task->context, &task->units, &notes);
	if (!task_write(task, frame->address, frame->bytes, frame->size))
		return false;

	event.trampoline = is_plain ? VDSO_SIGRETURN : VDSO_RT_SIGRETURN;
	if (action->flags & SA_RESTORER && action->restorer)
		event.trampoline = action->restorer;
	note(task, event);
	task->entries++;
	signal_frame_enter(frame, &task->context, info->number, action->handler,
			   event.trampoline);
	if (own->stack.flags & SS_AUTODISARM)
		own->stack = no_stack;
	own->mask_is_borrowed = false;
	own->blocked |= action->blocked;
	if (!(action->flags & SA_NODEFER))
		own->blocked |= SIGNAL_BIT(info->number);
	if (action->flags & SA_RESETHAND)
		action->handler = SIGNAL_DEFAULT;
	return true;
}

/* Sets every byte of `info`, since the task can read them all. */
static void describe(struct signal_info *info, int number, int code)
{
	memset(info, 0, sizeof(*info));
	info->number = number;
	info->code = code;
}

/* A fault cannot wait, so blocking or ignoring its signal is fatal too. */
static bool force(struct task *task, const struct signal_info *info,
		  struct signal_event event)
{
	const struct signals *signals = &task->signals;

	return signals->action[info->number].handler > SIGNAL_IGNORE &&
	       !(task->thread->signals.blocked & SIGNAL_BIT(info->number)) &&
	       enter_handler(task, info, event);
}

/* A frame that cannot be written, or read back, is a SIGSEGV. */
static void refuse_frame(struct task *task, const char *why)
{
	uint64_t address = task->signals.frame.address;
	struct signal_info info;

	describe(&info, CONTEXT_SIGSEGV, SI_KERNEL);
	if (force(task, &info,
		  (struct signal_event){ .kind = SIGNAL_DELIVERED }))
		return;
	task->fault = (struct context_fault){ .name = why,
					      .has_address = true,
					      .address = address };
	task->state = TASK_FAULTED;
}

void signal_take(struct task *task, int number, struct signal_info *info)
{
	struct signal_pending *pending = &task->thread->signals.pending;

	if (!(pending->set & SIGNAL_BIT(number)))
		pending = &task->signals.pending;
	pending->set &= ~SIGNAL_BIT(number);
	describe(info, number, pending->code[number]);
	if (info->code != SI_KERNEL)
		info->sender = TASK_PID;
}

static void act(struct task *task, int number)
{
	struct signals *signals = &task->signals;
	struct signal_info info;

	signal_take(task, number, &info);
	if (signal_is_ignored(signals, number))
		return;
	if (signals->action[number].handler == SIGNAL_DEFAULT) {
		task->state = TASK_EXITED;
		task->exit_status = KILLED_STATUS + number;
		task->exit_signal = number;
		return;
	}
	if (!enter_handler(task, &info,
			   (struct signal_event){ .kind = SIGNAL_DELIVERED }))
		refuse_frame(task, "no room for a signal frame");
}

static uint64_t unblocked(const struct task *task)
{
	return signal_pending(task, task->thread) &
	       ~task->thread->signals.blocked;
}

void signal_deliver(struct task *task)
{
	/* Each handler interrupts the one before, so the highest runs first. */
	while (unblocked(task) && task->state == TASK_RUNNING) {
		int number = 1;

		while (!(unblocked(task) & SIGNAL_BIT(number)))
			number++;
		act(task, number);
	}
	signal_restore_mask(task);
}

void signal_fault(struct task *task)
{
	const struct context_fault *fault = &task->fault;
	uint64_t pc = task->context.regs.pc;
	struct signal_info info;

	describe(&info, (int)fault->signal, fault->signal_code);
	info.address = fault->has_address ? fault->address : pc;
	if (fault->signal == CONTEXT_SIGSEGV)
		info.code = task_mapping_at(task, fault->address) ?
				    SEGV_ACCERR :
				    SEGV_MAPERR;

	task->context.regs.pc = fault->resume;
	if (force(task, &info, (struct signal_event){ .kind = SIGNAL_FAULTED }))
		return;
	task->context.regs.pc = pc;
	task->state = TASK_FAULTED;
}

void signal_return(struct task *task, bool is_plain)
{
	static const char bad[] = "bad signal frame";
	struct signal_frame *frame = choose_frame(task, is_plain);
	struct context restored = task->context;
	struct signal_notes notes;

	frame->address = restored.regs.reg[CPU_SP];
	if (!task_read(task, frame->address, frame->bytes, frame->size)) {
		refuse_frame(task, bad);
		return;
	}
	signal_frame_restore(frame, &restored, &task->units, &notes);
	if (!context_units_load(&task->units)) {
		refuse_frame(task, bad);
		return;
	}
	task->context = restored;
	task->thread->signals.blocked = notes.blocked & ~SIGNAL_UNSTOPPABLE;
	if (!is_plain)
		signal_set_stack(task, notes.stack);
	task->reservation_lost = step_in_sequence(&task->aid, restored.regs.pc);
	note(task, (struct signal_event){ .kind = SIGNAL_RETURNED });
}
