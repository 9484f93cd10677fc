/* Calls the functions of no_cfi_ISA.S, and is called back by one of them. */
#include "../shape.h"

long bare_leaf(long turns);
long bare_non_leaf(long (*callback)(long), long turns);

static KEPT long f(long turns)
{
	return bare_leaf(turns) + 1;
}

int main(void)
{
	return bare_non_leaf(f, 5) == 6 ? 0 : 1;
}
