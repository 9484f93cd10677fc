/* On s390x, GCC has f() keep its caller's r15 in a floating-point register. */
#include "../shape.h"

static KEPT long f(long n)
{
	volatile long array[4];

	for (long i = 0; i < 4; i++)
		array[i] = i * n;
	return array[n % 4];
}

int main(void)
{
	return f(3) == 9 ? 0 : 1;
}
