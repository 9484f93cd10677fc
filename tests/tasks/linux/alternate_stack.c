/* Prints the alternate stack's flags, as handlers and sigaltstack see them. */
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

#define SS_AUTODISARM (1U << 31)

static char spare[65536];

static unsigned int current_flags(void)
{
	stack_t now;

	sigaltstack(NULL, &now);
	return (unsigned int)now.ss_flags;
}

static void handler(int number, siginfo_t *info, void *context)
{
	const ucontext_t *saved = context;

	(void)info;
	printf("saved %x, now %x, on it %d\n", saved->uc_stack.ss_flags,
	       current_flags(),
	       (unsigned long)&saved - (unsigned long)spare < sizeof(spare));
	if (number == SIGUSR1)
		raise(SIGUSR2);
}

static void try_flags(unsigned int flags)
{
	stack_t stack = { .ss_sp = spare,
			  .ss_flags = (int)flags,
			  .ss_size = sizeof(spare) };
	int result = sigaltstack(&stack, NULL);

	printf("set %x: %d\n", flags, result);
	if (result)
		return;
	raise(SIGUSR1);
	printf("after %x\n", current_flags());
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = handler,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	sigaction(SIGUSR1, &action, NULL);
	sigaction(SIGUSR2, &action, NULL);
	try_flags(0);
	try_flags(SS_AUTODISARM);
	try_flags(SS_DISABLE);
	try_flags(4);
	return 0;
}
