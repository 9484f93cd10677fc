/* One short leaf, whose time is split 3:1 between two callers. */
#include "shape.h"

static volatile unsigned int state = 1;

static KEPT unsigned int leaf(unsigned int x)
{
	return x * 5 + state;
}

static KEPT unsigned int often(unsigned int x)
{
	return leaf(x) + 1;
}

static KEPT unsigned int seldom(unsigned int x)
{
	return leaf(x) + 2;
}

int main(void)
{
	unsigned int x = 0;

	for (int turn = 0; turn < 500; turn++)
		x = seldom(often(often(often(x))));
	state = x;
	return 0;
}
