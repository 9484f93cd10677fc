#include "walker/host/guard.h"

#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <sys/time.h>

#include "base/text.h"

#define TICKS_A_SECOND 10
#define HANDLER_STACK_SIZE (64u << 10)

static sigjmp_buf way_back;
static volatile sig_atomic_t is_inside, ticks, patience, caught;

static void on_signal(int number)
{
	if (number == GUARD_HUNG && (!is_inside || ++ticks <= patience))
		return;
	if (is_inside) {
		caught = number;
		siglongjmp(way_back, 1);
	}
	/* The fault is our own. */
	signal(number, SIG_DFL);
	raise(number);
}

/* The timer never stops, and no signal is blocked, so a call costs no system call. */
static void install(void)
{
	static const int numbers[] = { SIGSEGV, SIGBUS,	 SIGILL,    SIGFPE,
				       SIGTRAP, SIGABRT, GUARD_HUNG };
	static char room[HANDLER_STACK_SIZE];
	const struct timeval tick = { .tv_usec = 1000000 / TICKS_A_SECOND };
	const struct sigaction action = {
		.sa_handler = on_signal,
		.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART,
	};

	sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL);
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		sigaction(numbers[i], &action, NULL);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ tick, tick }, NULL);
}

int guard_call(void (*function)(void *), void *argument, double seconds)
{
	static bool is_installed;

	if (!is_installed)
		install();
	is_installed = true;
	caught = ticks = 0;
	patience = 1 + (int)fmin(seconds * TICKS_A_SECOND, INT_MAX / 2);
	if (!sigsetjmp(way_back, false)) {
		is_inside = true;
		function(argument);
	}
	is_inside = false;
	return caught;
}
