/* After its call, f() has an address of its own in the link register. */
#include "../shape.h"

static KEPT void empty(void)
{
	BARRIER();
}

static KEPT void f(void)
{
	empty();
	SPIN(20);
}

int main(void)
{
	f();
	return 0;
}
