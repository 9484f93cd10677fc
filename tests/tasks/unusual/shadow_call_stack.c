/* Return addresses are reloaded from a second stack, through gp. */
#include "../shape.h"

static long second[64];
volatile long sink;

KEPT long leaf(long x)
{
	sink = x;
	return x + 1;
}

KEPT long down(long n)
{
	if (!n)
		return leaf(n);
	long r = down(n - 1);
	sink = r;
	return r + leaf(n);
}

KEPT long vla(long n)
{
	volatile char b[n];
	b[0] = 1;
	return down(n) + b[0];
}

__attribute__((no_sanitize("shadow-call-stack"))) int main(void)
{
	long old, r;
	__asm__ volatile("mv %0, gp; mv gp, %1"
			 : "=&r"(old)
			 : "r"(second)
			 : "memory");
	r = vla(3);
	__asm__ volatile("mv gp, %0" : : "r"(old) : "memory");
	return r != 11;
}
