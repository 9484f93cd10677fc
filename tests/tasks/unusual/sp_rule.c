/* Calls work() on another stack: a static one, or with LOCAL a caller's array. */
#include "../shape.h"

volatile long sink;
static _Alignas(16) char other[8192];
long on_stack(long, long (*)(long), void *);

KEPT long leaf(long x)
{
	sink = x;
	return x + 1;
}

KEPT long work(long x)
{
	long r = leaf(x);
	sink = r;
	return r;
}

KEPT long outer(long x)
{
	long r = on_stack(x, work, other + sizeof other);
	sink = r;
	return r;
}
#ifdef LOCAL /* the other stack is an array in a caller's frame */
KEPT long user(long x, char *end)
{
	long r = on_stack(x, work, end);
	sink = r;
	return r;
}

KEPT long top(long x)
{
	_Alignas(16) char a[1024];
	long r = user(x, a + sizeof a);
	sink = r;
	return r;
}
#else
KEPT long top(long x)
{
	long r = outer(x);
	sink = r;
	return r;
}
#endif
int main(void)
{
	return top(1) != 2;
}
