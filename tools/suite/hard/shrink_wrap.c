/* f() makes its frame only on the path that needs one. */
#include "../shape.h"

static KEPT long slow(long n)
{
	BARRIER();
	return n + 1;
}

static KEPT long f(long n)
{
	if (__builtin_expect(n == 0, 1))
		return 0;
	return slow(1) * slow(2);
}

int main(void)
{
	volatile long zero = 0;

	return f(zero) + f(zero + 1) == 6 ? 0 : 1;
}
