/* main() calls outer(), that calls entry() in assembly, and that calls work(). */
#include <stdio.h>
#include <unwind.h>

#include "../shape.h"

volatile long sink;
void *kept;

static int prints;

static _Unwind_Reason_Code print(struct _Unwind_Context *context, void *unused)
{
	if (_Unwind_GetIP(context))
		printf("%#lx\n", (unsigned long)_Unwind_GetIP(context));
	return _URC_NO_REASON;
}

/* Given an argument, the task prints libgcc's chain from here, once. */
KEPT long leaf(long x)
{
	if (prints-- > 0)
		_Unwind_Backtrace(print, NULL);
	sink = x;
	return x + 1;
}

KEPT long work(long x)
{
	long r = leaf(x);
	sink = r;
	return r;
}
long entry(long);

KEPT long outer(long x)
{
	long r = entry(x);
	sink = r;
	return r;
}

int main(int argc, char **argv)
{
	prints = argc > 1;
	return outer(1) + outer(2) != 5;
}
