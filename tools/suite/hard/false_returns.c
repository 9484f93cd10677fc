/*
 * On s390x, Clang dispatches the switch in f() with `br %r14`, which is not a
 * return. With -march=z900, GCC returns from f() with `br %r4`, which is one.
 * GCC 14 takes r5 for that.
 */
#include "../shape.h"

static KEPT long g(long n)
{
	BARRIER();
	return n + 1;
}

/* Six values stay in use across the dispatch, which leaves only r14 free. */
static KEPT long f(long which, long a, long b, long c)
{
	long d = a * b, e = b * c;

	__asm__ volatile("" : "+r"(d), "+r"(e));
	switch (which) {
	case 0:
		return g(a + d) + 1;
	case 1:
		return g(b + e) * 2;
	case 2:
		return g(c) - 3;
	case 3:
		return g(d * a) ^ 4;
	case 4:
		return g(a + b) | 5;
	case 5:
		return g(c + e) & 6;
	default:
		return g(which);
	}
}

int main(void)
{
	volatile long one = 1;
	long sum = 0;

	for (long which = 0; which < 7 * one; which++)
		sum += f(which, one, one + 1, one + 2);
	return sum == 45 ? 0 : 1;
}
