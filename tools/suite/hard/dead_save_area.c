/* On s390x, callee() leaves its return address behind in the frame of f(). */
#include "../shape.h"

static KEPT void empty(void)
{
	BARRIER();
}

static KEPT void callee(void)
{
	empty();
	BARRIER();
}

static KEPT void f(void)
{
	callee();
	SPIN(20);
}

int main(void)
{
	f();
	return 0;
}
