/* With -fstack-clash-protection, f() lowers sp in a loop, a page at a time. */
#include "../shape.h"

static KEPT void g(char *array)
{
	ESCAPE(array);
}

static KEPT void f(void)
{
	char array[70000];

	g(array);
}

int main(void)
{
	f();
	return 0;
}
