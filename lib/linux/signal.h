/*
 * A task's signals, as Linux has them. A set of signals is a word in which
 * signal n is bit n - 1.
 */
#ifndef SIGNAL_H
#define SIGNAL_H

#include "arch/signal_frame.h"
#include "lib/elf/view.h"

#define SIGNAL_COUNT 64
#define SIGNAL_MAX_TRIGGERS 8

#define SIGNAL_DEFAULT 0 /* in place of a handler */
#define SIGNAL_IGNORE 1

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))
#define SIGNAL_UNSTOPPABLE (SIGNAL_BIT(9) | SIGNAL_BIT(19)) /* KILL, STOP */

/* si_code, for signals that no fault caused. */
#define SI_USER 0
#define SI_TKILL (-6)
#define SI_KERNEL 0x80

#define SA_SIGINFO 0x00000004u
#define SA_RESTORER 0x04000000u
#define SA_ONSTACK 0x08000000u

#define SS_ONSTACK 1u
#define SS_DISABLE 2u
#define SS_AUTODISARM 0x80000000u

struct signal_action {
	uint64_t handler;
	uint64_t flags;
	uint64_t restorer;
	uint64_t blocked;
};

/* A signal that waits for the task to reach an address, or else a step. */
struct signal_trigger {
	int number;
	uint64_t address;
	uint64_t step;
	uint8_t hidden[sizeof(context_breakpoint)];
};

struct signal_pending {
	uint64_t set;
	int16_t code[SIGNAL_COUNT + 1];
};

/* What a task's threads share. */
struct signals {
	struct signal_action action[SIGNAL_COUNT + 1];
	struct signal_pending pending; /* for whichever thread can take them */
	struct signal_frame frame;

	struct signal_trigger triggers[SIGNAL_MAX_TRIGGERS];
	size_t trigger_count;
	bool watching; /* some trigger waits for an address */
};

/* What each has for itself. */
struct thread_signals {
	uint64_t blocked;
	/* A call such as ppoll blocks another set while it waits. */
	bool mask_is_borrowed;
	uint64_t usual_mask;
	struct signal_pending pending;
	struct signal_stack stack; /* the alternate one, as it was set */

	/* What led to its own step `event_step`: a return or a fault, then each signal twice. */
	uint64_t event_step;
	size_t event_count;
	struct signal_event events[1 + 2 * SIGNAL_COUNT];
};

struct task;
struct thread;

/* ---- signal.c: delivery and return ---- */

void signal_init(struct task *task);

/*
 * Makes a signal pending for a thread, or with NULL for the task. It does not queue
 * behind one of its own number.
 */
void signal_raise(struct task *task, struct thread *thread, int number,
		  int code);

/* The set that is pending for the thread or for the task. */
uint64_t signal_pending(const struct task *task, const struct thread *thread);

/* The first of those that the thread neither blocks nor ignores, or 0. */
int signal_next(const struct task *task, const struct thread *thread);

/* The running thread takes a pending signal, and learns where it came from. */
void signal_take(struct task *task, int number, struct signal_info *info);

/* Gives back a mask that was borrowed, if one was. */
void signal_restore_mask(struct task *task);

/* Whether the signal would do nothing, as its action is now. */
bool signal_is_ignored(const struct signals *signals, int number);

/* Acts on each pending signal that is not blocked. */
void signal_deliver(struct task *task);

/* Passes task->fault to its handler, or else ends the task. */
void signal_fault(struct task *task);

/* rt_sigreturn, or for a plain frame sigreturn. */
void signal_return(struct task *task, bool is_plain);

/* The alternate stack as sigaltstack reports and sets it. */
struct signal_stack signal_get_stack(const struct task *task);
int64_t signal_set_stack(struct task *task, struct signal_stack stack);

/* ---- lib/task/signal_trigger.c: signals at a chosen instruction ---- */

/* Returns false if there are too many. */
bool signal_add_trigger(struct task *task, struct signal_trigger trigger);

/* Raises those that are due. Returns the next step that one waits for. */
uint64_t signal_fire_triggers(struct task *task);

/* Puts breakpoints at the addresses, and takes them out again. */
void signal_plant_triggers(struct task *task);
void signal_lift_triggers(struct task *task);

bool signal_is_watched(const struct signals *signals, uint64_t address);

/* Whether a trigger waits at an address that the task can write to. */
bool signal_watches_writable(const struct task *task);

#endif
