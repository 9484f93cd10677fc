/*
 * Linked with straight-line code as main(), this interrupts each instruction of it
 * with a handler that spoils every register.
 */
#include <framewalk.h>
#include <signal.h>

#include "machine.h"

/* s390x's plain frame has the pc after a sigcontext and the PSW's mask. */
#ifdef PLAIN_FRAME
#define KIND 0
#define PC_IN(second, third) ((const char *const *)(second))[3]
#else
#define KIND SA_SIGINFO
#define PC_IN(second, third) (const char *)SAVED_PC(third)
#endif

int main(void);
void spoil_registers(int number, siginfo_t *info, void *context);
void interrupt_next(int number, siginfo_t *info, ucontext_t *saved);

/* spoil_registers() calls this first. */
void interrupt_next(int number, siginfo_t *info, ucontext_t *saved)
{
	const char *pc = PC_IN(info, saved);

	(void)info;
	framewalk_raise_at(number, pc + LENGTH_AT(pc));
}

/* The code under test may use sp as it likes. */
static __attribute__((constructor)) void begin(void)
{
	static char room[1 << 15];
	stack_t stack = { .ss_sp = room, .ss_size = sizeof(room) };
	struct sigaction action = { .sa_sigaction = spoil_registers,
				    .sa_flags = KIND | SA_ONSTACK };

	sigaltstack(&stack, NULL);
	sigaction(SIGUSR1, &action, NULL);
	framewalk_raise_at(SIGUSR1, main);
}
