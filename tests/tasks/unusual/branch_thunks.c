/* With thunks, every indirect branch, return and switch here goes through one. */
#include "../shape.h"

volatile long sink;

KEPT long leaf(long x)
{
	sink = x;
	return x + 1;
}
long (*volatile hook)(long) = leaf;

KEPT long pick(long x)
{
	static void *const ops[] = { &&a, &&b, &&c };
	long r = hook(x);
	goto *ops[x];
a:
	return leaf(r) + 1;
b:
	r = hook(r);
	sink = r;
	return r * 3;
c:
	return hook(r + 5);
}

KEPT long sw(long x)
{
	long r = leaf(x);
	switch (x) {
	case 0:
		r += leaf(3);
		break;
	case 1:
		r ^= leaf(9);
		break;
	case 2:
		r *= leaf(1);
		break;
	case 3:
		r -= hook(2);
		break;
	case 4:
		r |= leaf(7);
		break;
	case 5:
		sink = 2;
	}
	return r;
}

int main(void)
{
	for (int i = 0; i < 6; i++)
		sink = pick(i % 3) + sw(i);
	return 0;
}
