/* Spins TURNS times in a chain of DEPTH entries. */
#include "../shape.h"

#ifndef DEPTH
#define DEPTH 16
#endif
#ifndef TURNS
#define TURNS 10
#endif

static KEPT void descend(int levels)
{
	if (levels > 1)
		descend(levels - 1);
	else
		SPIN(TURNS);
	BARRIER();
}

int main(void)
{
	/* _start and main are two of the entries. */
	descend(DEPTH - 2);
	return 0;
}
