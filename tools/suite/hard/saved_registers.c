/*
 * f() saves several registers, so its epilogue is long. With -msave-restore
 * the saving is done by millicode, which is called through t0.
 */
#include "../shape.h"

static KEPT long g(long n)
{
	BARRIER();
	return n + 1;
}

static KEPT long f(long a, long b, long c, long d)
{
	long sum = g(a);

	sum += g(b) * a;
	sum += g(c) * b;
	return sum + g(d) * c + d;
}

int main(void)
{
	volatile long one = 1;

	return f(one, one + 1, one + 2, one + 3) == 32 ? 0 : 1;
}
