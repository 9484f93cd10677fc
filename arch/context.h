/*
 * Running code until it traps.
 *
 * There is no trap handler in the usual sense. A trap saves the registers into
 * the current context and then *returns* from the context_run() or
 * context_call() that started it, so the caller goes on as if after a plain
 * function call. The supervisor itself runs with interrupts off.
 */
#ifndef CONTEXT_H
#define CONTEXT_H

/* Why a context stopped. */
#define TRAP_DONE 0 /* context_call()'s function returned */
#define TRAP_INTERRUPT 1
#define TRAP_SYSCALL 2
#define TRAP_FAULT 3
#define TRAP_LOST \
	4 /* a stepper could not tell where the instruction would go */

/* Offsets in struct context, for trap.S. */
#define CONTEXT_PC 0
#define CONTEXT_REG(n) (8 + 8 * (n))
#define CONTEXT_STATUS 272
#define CONTEXT_CAUSE 280
#define CONTEXT_ADDRESS 288
#define CONTEXT_ENTERED 296
#define CONTEXT_LEFT 304
#define CONTEXT_CALLER_SP 312
#define CONTEXT_OUTER 320

#ifndef __ASSEMBLER__

#include "cpu.h"
#include "lib/fwalk/fwalk.h"

struct context {
	/* Walkers read the registers where the trap left them. */
	struct fwalk_regs regs;
	/* s390x: the PSW's mask. riscv64: the bits to set in sstatus. */
	uint64_t status;
	uint64_t cause; /* of a fault, as the ISA reports it */
	uint64_t address;
	uint64_t entered; /* cpu_meter() on the way in, and on the way out */
	uint64_t left;
	uint64_t caller_sp;
	struct context *outer; /* the context that was current before */
};

#define CONTEXT_CHECK(member, offset) \
	_Static_assert(offsetof(struct context, member) == (offset), #member)
CONTEXT_CHECK(regs.pc, CONTEXT_PC);
CONTEXT_CHECK(regs.reg, CONTEXT_REG(0));
CONTEXT_CHECK(status, CONTEXT_STATUS);
CONTEXT_CHECK(cause, CONTEXT_CAUSE);
CONTEXT_CHECK(address, CONTEXT_ADDRESS);
CONTEXT_CHECK(entered, CONTEXT_ENTERED);
CONTEXT_CHECK(left, CONTEXT_LEFT);
CONTEXT_CHECK(caller_sp, CONTEXT_CALLER_SP);
CONTEXT_CHECK(outer, CONTEXT_OUTER);

/* A user context whose other registers are zero. */
void context_init(struct context *context, uint64_t pc, uint64_t sp);

/* Runs a user context in the active address space. Returns a TRAP_ value. */
int context_run(struct context *context);

/*
 * Calls a supervisor function that may fault, or allow interrupts. It runs on
 * the stack that ends at `stack_end`, or on the caller's if that is NULL.
 * Returns a TRAP_ value, with interrupts off. It cannot be resumed.
 */
int context_call(struct context *context, void (*function)(void *),
		 void *argument, void *stack_end);

/*
 * A supervisor context that context_run() can resume, with interrupts on. It
 * calls `function` on the stack that ends at `stack_end`, from context_root,
 * where its chain ends. The function must not return.
 */
void context_init_supervisor(struct context *context, void (*function)(void *),
			     void *argument, void *stack_end);

/* In such a context: makes context_run() return, as a trap would. */
void context_pause(void);

/* After a trap of such a context, once: says whether it was a pause. */
bool context_take_pause(struct context *context, int trap);

/*
 * After TRAP_SYSCALL, once: returns the number of the call, and leaves the pc after
 * the call. The arguments start at reg[CPU_ARGUMENT], where the result goes.
 */
uint64_t context_take_syscall(struct context *context);

/* Moves the pc back, so that the call is made again. */
void context_repeat_syscall(struct context *context);

/* Sets the ABI's thread pointer. */
struct context_units;
void context_set_tls(struct context *context, struct context_units *units,
		     uint64_t pointer);

/* Linux's signals for faults. */
enum context_signal {
	CONTEXT_SIGILL = 4,
	CONTEXT_SIGTRAP = 5,
	CONTEXT_SIGBUS = 7,
	CONTEXT_SIGFPE = 8,
	CONTEXT_SIGSEGV = 11,
};

struct context_fault {
	const char *name;
	uint64_t code;
	bool has_address;
	uint64_t address;
	enum context_signal signal;
	int signal_code; /* si_code, but for SIGSEGV */
	uint64_t resume; /* where Linux would go on after a handler */
	/* The meter may have counted the instruction, which can run again. */
	bool repeatable;
};

/* After TRAP_FAULT, once: describes it, and leaves the pc at its instruction. */
struct context_fault context_take_fault(struct context *context);

/* A two-byte instruction that always faults, and is repeatable. */
extern const uint8_t context_breakpoint[2];

/*
 * User code for trials, to be copied anywhere: a loop of two instructions, which
 * counts reg[CPU_ARGUMENT] down to zero, and then a system call.
 */
extern const uint8_t context_trial[], context_trial_end[];

#endif
#endif
