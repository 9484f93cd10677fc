/* Prints the result of system calls that are given bad arguments. */
#include <stdio.h>

#include "system_call.h"

#define PAGE 4096L
#define SUPERVISOR 0x80200000L

static void show(const char *name, long result)
{
	printf("%s %ld\n", name, result);
}

static void try_pointers(const char *name, long pointer)
{
	long part[2] = { pointer, 16 };

	printf("%s %ld", name, system_call(WRITE, 1, pointer, 16));
	printf(" %ld", system_call(WRITEV, 1, pointer, 1));
	printf(" %ld", system_call(WRITEV, 1, (long)part, 1));
	printf(" %ld\n", system_call(GETTIME, 0, pointer, 0));
}

int main(void)
{
	long end, good[2] = { (long)"ok\n", 3 };

	try_pointers("null", 0);
	try_pointers("supervisor", SUPERVISOR);
	try_pointers("wrapping", -8);

	/* malloc has its buffer by now, so the heap's end can be moved. */
	end = (system_call(BRK, 0, 0, 0) + 2 * PAGE) & -PAGE;
	show("grow", system_call(BRK, end, 0, 0) - end);
	try_pointers("straddling", end - 8);
	((volatile char *)end)[-1] = 1;
	show("shrink", system_call(BRK, end - PAGE, 0, 0) - end);
	system_call(BRK, end, 0, 0);
	show("regrown", ((volatile char *)end)[-1]);
	show("too-far", system_call(BRK, 1L << 37, 0, 0) - end);

	show("huge", system_call(WRITE, 1, (long)good, -1));
	show("read-only", system_call(GETTIME, 0, (long)main, 0));
	show("timeofday", system_call(TIMEOFDAY, SUPERVISOR, 0, 0));
	show("clock", system_call(GETTIME, 99, (long)good, 0));
	show("write-fd", system_call(WRITE, 7, (long)good, 1));
	show("read-fd", system_call(READ, 1, (long)good, 1));
	show("unknown", system_call(NO_SUCH_CALL, 0, 0, 0));
	show("writev", system_call(WRITEV, 1, (long)good, 1));
	return 0;
}
