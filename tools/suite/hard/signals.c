/*
 * Signal frames: on a function's first instruction, nested, on an alternate
 * stack, and left by siglongjmp. `signals N` instead interrupts each of N
 * successive instructions in turn, among which are all those of f().
 */
#include <framewalk.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

#include "../shape.h"

static volatile int handled;
static sigjmp_buf way_out;
static long alternate[1024];

static KEPT long leaf(long n)
{
	BARRIER();
	return n + 1;
}

/* It ends in a call, so f()'s first instruction looks like a return address. */
static KEPT void escaper(int number)
{
	handled++;
	siglongjmp(way_out, number);
}

/* Enough live values for a prologue and an epilogue, or for millicode. */
static KEPT long f(long a, long b, long c)
{
	long d = leaf(a), e = leaf(b);

	return a * d + b * e + c * leaf(c);
}

static KEPT void handler(int number)
{
	handled += leaf(number) > 0;
}

static KEPT void leaf_handler(int number)
{
	handled += number > 0;
}

static KEPT void nester(int number)
{
	framewalk_raise_at(SIGUSR2, leaf);
	handled += leaf(number) > 0;
}

static void install(int number, void (*function)(int), int flags)
{
	struct sigaction action = { .sa_handler = function, .sa_flags = flags };

	sigaction(number, &action, NULL);
}

static KEPT void interrupt_f(void (*function)(int), int flags)
{
	install(SIGUSR1, function, flags);
	framewalk_raise_at(SIGUSR1, f);
	f(1, 2, 3);
	BARRIER();
}

static KEPT void sweep(unsigned long steps)
{
	framewalk_raise_after(SIGUSR1, steps);
	f(1, 2, 3);
	while (handled <= (int)steps)
		continue;
}

int main(int argc, char **argv)
{
	stack_t stack = { .ss_sp = alternate, .ss_size = sizeof(alternate) };

	if (argc == 2) {
		int count = atoi(argv[1]);

		install(SIGUSR1, handler, 0);
		for (int i = 0; i < count; i++)
			sweep((unsigned long)i);
		return handled != count;
	}
	install(SIGUSR2, leaf_handler, 0);
	sigaltstack(&stack, NULL);
	/* s390x has one kind of frame for SA_SIGINFO, and one for the rest. */
	interrupt_f(handler, SA_SIGINFO);
	interrupt_f(nester, SA_SIGINFO);
	interrupt_f(nester, SA_ONSTACK);
	if (!sigsetjmp(way_out, 1))
		interrupt_f(escaper, SA_ONSTACK);
	f(4, 5, 6);
	return handled != 6;
}
