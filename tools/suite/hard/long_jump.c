/* longjmp() abandons three frames. f() is then called from the survivor. */
#include <setjmp.h>

#include "../shape.h"

static jmp_buf escape;
static volatile int leave = 1;

static KEPT void descend(int depth)
{
	if (depth > 1)
		descend(depth - 1);
	else if (leave)
		longjmp(escape, 1);
	BARRIER();
}

static KEPT void f(void)
{
	SPIN(5);
}

static KEPT int survivor(void)
{
	if (!setjmp(escape)) {
		descend(3);
		return 1;
	}
	f();
	return 0;
}

int main(void)
{
	int status = survivor();

	BARRIER();
	return status;
}
