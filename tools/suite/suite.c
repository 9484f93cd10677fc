/*
 * The suite: what `framewalk verify` runs when it is given no program. Each
 * shape is a task of its own, whose symbols have been renamed to SHAPE.symbol.
 */
#include <stdio.h>
#include <unistd.h>

#ifndef SHAPES
#define SHAPES(each) each(leaf)
#endif

#define DECLARE(shape) int shape##_main(int, char **) __asm__(#shape ".main");
#define RUN(shape) failed |= shape##_main(1, argv) != 0;

SHAPES(DECLARE)

int main(int argc, char **argv)
{
	static char unseen[4096];
	int failed = 0;

	(void)argc;
	/* What the shapes print is of no interest, so it is never flushed. */
	setvbuf(stdout, unseen, _IOFBF, sizeof(unseen));
	SHAPES(RUN)
	_exit(failed);
}
