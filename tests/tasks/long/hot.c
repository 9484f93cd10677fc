/*
 * Loops that are hot before anything unusual happens in them. Each prints a sum
 * that depends on all that it did. The argument multiplies the work.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>

#include "../shape.h"

#define PAGE 4096
#define LAPS 24

static volatile long total;
static __thread long own;
static char *page;

static KEPT long descend(long depth)
{
	long result = depth ? descend(depth - 1) : 0;

	BARRIER();
	return result + depth;
}

static KEPT long choose(long which)
{
	switch (which % 7) {
	case 0:
		return descend(which % 3);
	case 1:
		return own += which;
	case 2:
		return __atomic_exchange_n(&total, which, __ATOMIC_SEQ_CST);
	case 3:
		return __sync_val_compare_and_swap(&total, which - 1, which);
	case 4:
		return (long)((double)which * 1.5);
	case 5:
		return total ^ which;
	default:
		return -which;
	}
}

/* s390x's memcpy of a length that varies is an EXECUTE. */
static KEPT long copies(long size)
{
	char *buffer = __builtin_alloca((size_t)size + 1);

	memcpy(buffer, "the length of this is more than the laps",
	       (size_t)size + 1);
	BARRIER();
	return buffer[size];
}

static KEPT long reads_code(long lap)
{
	return ((volatile unsigned char *)choose)[lap] +
	       ((volatile unsigned char *)reads_code)[lap];
}

static jmp_buf back;

static KEPT void may_escape(long lap)
{
	if (lap % 8 == 7)
		longjmp(back, 1);
}

static KEPT long escapes(long lap)
{
	if (setjmp(back))
		return 1;
	may_escape(lap);
	return 0;
}

static void on_fault(int number)
{
	total += number + descend(2);
	mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

static KEPT long faults(long lap)
{
	if (lap % 8 == 7)
		mprotect(page, PAGE, PROT_NONE);
	return ++((volatile char *)page)[lap];
}

/* The same address runs other code after each eighth lap. */
static KEPT long rewrites(long lap)
{
	char *code = page + PAGE;

	if (lap % 8 == 0) {
#ifdef __riscv
		/* li a0, lap; ret */
		uint32_t words[] = { 0x513 | (uint32_t)lap << 20, 0x8067 };
#else
		/* lghi %r2, lap; br %r14 */
		uint32_t words[] = { 0xa7290000 | (uint32_t)lap, 0x07fe0707 };
#endif

		mprotect(code, PAGE, PROT_READ | PROT_WRITE);
		memcpy(code, words, sizeof(words));
		mprotect(code, PAGE, PROT_READ | PROT_EXEC);
	}
	return ((long (*)(void))code)();
}

static ucontext_t outer, inner;

static void coroutine(void)
{
	for (;;) {
		total += descend(2);
		swapcontext(&inner, &outer);
	}
}

static KEPT long switches(long lap)
{
	if (lap % 4 == 0)
		swapcontext(&outer, &inner);
	return total;
}

static KEPT long reads_clock(long lap)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_nsec + lap;
}

static void on_timer(int number)
{
	total += number + choose(total);
}

int main(int argc, char **argv)
{
	static long (*const volatile loops[])(long) = {
		choose, copies,	  reads_code, escapes,
		faults, rewrites, switches,   reads_clock,
	};
	static char stack[16384];
	const struct itimerval often = { { 0, 3 }, { 0, 3 } };
	long scale = argc > 1 ? atol(argv[1]) : 1;

	page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = on_fault }, NULL);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_timer }, NULL);
	getcontext(&inner);
	inner.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	makecontext(&inner, coroutine, 0);
	setitimer(ITIMER_REAL, &often, NULL);
	for (size_t i = 0; i < sizeof(loops) / sizeof(*loops); i++) {
		long sum = 0;

		for (long lap = 0; lap < LAPS * scale; lap++)
			sum = sum % 1000003 * 31 + loops[i](lap % LAPS);
		printf("%ld ", sum);
	}
	printf("%ld\n", descend(100 * scale));
	return 0;
}
