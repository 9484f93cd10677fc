/*
 * What makes counting instructions hard: system calls at every distance from
 * one another, LR/SC on riscv64, and EXECUTE on s390x. It prints what it computed.
 */
#include <stdint.h> /* newlib 3's stdatomic.h needs it first */
#include <stdatomic.h>

#include "../shape.h"
#include "system_call.h"

static _Atomic long wide;
static _Atomic int narrow;

static KEPT void count_atomically(void)
{
	long seen = -1; /* wrong, so that the first attempt fails */
	int small = narrow;

	while (!atomic_compare_exchange_strong(&wide, &seen, seen + 1))
		;
	/* A weak one would show a lost reservation. */
	atomic_compare_exchange_weak(&narrow, &small, small + 2);
}

static KEPT void copy(char *to, const char *from, long size)
{
#ifdef __s390x__
	__asm__ volatile("exrl %2, 1f; j 2f; 1: mvc 0(1,%0), 0(%1); 2:"
			 :
			 : "a"(to), "a"(from), "a"(size - 1)
			 : "memory");
#else
	while (size--)
		to[size] = from[size];
#endif
}

int main(void)
{
	char line[8] = "";

	for (int gap = 0; gap < 40; gap++) {
		system_call(NO_SUCH_CALL, 0, 0, 0);
		SPIN(gap);
		count_atomically();
	}
	copy(line, wide == 40 && narrow == 80 ? "right\n" : "wrong\n", 6);
	return system_call(WRITE, 1, (long)line, 6) != 6;
}
