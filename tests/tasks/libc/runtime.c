/* What crt0 and the port set up: start and end, TLS, longjmp, libgcc's unwinder. */
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#define NOINLINE __attribute__((noinline))

static _Thread_local volatile int initialized = 42;
static _Thread_local _Alignas(128) volatile char zeroed[300];
static volatile char neighbour[64];
static volatile double seed = 1.5;
static jmp_buf landing;

static __attribute__((constructor(200))) void second(void)
{
	puts("constructor 200");
}

static __attribute__((constructor(101))) void first(void)
{
	puts("constructor 101");
}

static __attribute__((destructor)) void last(void)
{
	printf("destructor, with no newline");
}

static void on_the_way_out(void)
{
	puts("atexit");
}

static void thread_locals(void)
{
	int sum = 0;

	for (size_t i = 0; i < sizeof(zeroed); i++) {
		sum += zeroed[i];
		zeroed[i] = 1;
	}
	for (size_t i = 0; i < sizeof(neighbour); i++)
		sum += neighbour[i];
	printf("tls %d %d %d\n", initialized, sum,
	       (int)((uintptr_t)zeroed % 128));
}

/* Its callers' registers are in use for other values when it jumps. */
static NOINLINE void dive(int depth, int value)
{
	double a = seed * depth, b = seed + depth;

	if (!depth)
		longjmp(landing, value);
	if (depth > 0)
		dive(depth - 1, value);
	seed = a * b + depth;
}

static NOINLINE int jump(int value)
{
	switch (setjmp(landing)) {
	case 0:
		dive(3, value);
		return -1;
	case 1:
		return 1;
	case -7:
		return -7;
	default:
		return -2;
	}
}

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context,
				       void *count)
{
	*(int *)count += _Unwind_GetIP(context) != 0;
	return _URC_NO_REASON;
}

static NOINLINE int frames(void)
{
	int count = 0;

	_Unwind_Backtrace(count_frame, &count);
	return count;
}

int main(int argc, char **argv)
{
	double kept = seed * 3;
	int zero = jump(0), other = jump(-7);

	atexit(on_the_way_out);
	printf("argc %d [%s] [%s], %s\n", argc, argv[1], argv[2],
	       getenv("HOME") ? "HOME is set" : "no environment");
	thread_locals();
	printf("longjmp %d %d %g\n", zero, other, kept);
	printf("frames %d\n", frames());
	return 5;
}
