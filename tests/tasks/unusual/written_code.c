/* Overwrites a function in a writable section with one that has another frame. */
#include <string.h>

#include "../shape.h"

extern char before[], after[], after_end[];

volatile long sink;

KEPT long work(long x)
{
	sink = x;
	return x + 1;
}

int main(void)
{
	memcpy(before, after, (size_t)(after_end - after));
	__builtin___clear_cache(before, before + (after_end - after));
	sink = ((long (*)(long, long (*)(long)))before)(1, work);
	return sink != 2;
}
