/* Three ways to move sp by an amount that is not known until run time. */
#include <stddef.h>

#include "../shape.h"

static KEPT void g(char *array)
{
	ESCAPE(array);
}

static KEPT void over_aligned(void)
{
	_Alignas(256) char array[40];

	g(array);
}

static KEPT void with_vla(size_t size)
{
	for (size_t i = 1; i <= 2; i++) {
		char array[size * i];

		over_aligned();
		g(array);
	}
}

static KEPT void with_alloca(size_t size)
{
	char *array = __builtin_alloca(size);

	with_vla(size);
	g(array);
	BARRIER();
}

int main(void)
{
	volatile size_t size = 100;

	with_alloca(size);
	return 0;
}
