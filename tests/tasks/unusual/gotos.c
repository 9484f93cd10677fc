/* A goto out of a nested function, and one by the distance between two labels. */
#include "../shape.h"

volatile long sink;

static KEPT long work(long x)
{
	sink = x;
	return x + 1;
}

#ifndef __clang__
static KEPT long nested(int depth)
{
	__label__ out;
	KEPT void leave(void)
	{
		if (sink)
			goto out;
	}

	if (depth)
		return nested(depth - 1) + work(1);
	sink = 1;
	leave();
	return 0;
out:
	return work(7) + 2;
}
#else
#define nested work
#endif

/* As in glibc's printf. */
static KEPT long interpret(const char *code)
{
	static const int distance[] = { 0, &&flip - &&add, &&end - &&add };
	long sum = 0;

	goto *(&&add + distance[(int)*code++]);
add:
	sum += work(sum);
	goto *(&&add + distance[(int)*code++]);
flip:
	sum ^= work(3);
	goto *(&&add + distance[(int)*code++]);
end:
	return sum;
}

int main(int argc, char **argv)
{
	sink = argc > 1 ? nested(argc) : interpret("\0\1\0\1\2");
	return 0;
}
