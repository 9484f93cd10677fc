/* Calls that never return: longjmp from many places, and exit from deep down. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "../shape.h"

static jmp_buf *handler;
static long trail;

static KEPT _Noreturn void throw(int code)
{
	longjmp(*handler, code);
}

/* Its last instruction is a call, whose return address is in the next function. */
static KEPT _Noreturn void complain(int code)
{
	trail = trail * 3 + code;
	throw(code);
}

static KEPT long descend(int depth, int code)
{
	char array[depth + 1];

	ESCAPE(array);
	if (depth)
		return descend(depth - 1, code) + 1;
	if (code)
		complain(code);
	return 0;
}

/* Paths with and without a frame end in calls that do not return. */
static KEPT long checked(long a, long b)
{
	if (a < 0)
		complain(5);
	if (b == 0)
		throw(6);
	if (a == b)
		return descend(1, 0) + a;
	return a / b;
}

static int compare(const void *left, const void *right)
{
	int a = *(const int *)left, b = *(const int *)right;

	if (a == b)
		complain(7);
	return a - b;
}

static KEPT void attempt(int which)
{
	int items[] = { 9, 4, 7, 1, 8, 2, 6, 3, 5, 4 };

	if (which == 0)
		qsort(items, 10, sizeof(*items), compare);
	else if (which < 4)
		trail += descend(which * 2, which - 1);
	else
		trail += checked(which - 5, which - 6) + checked(2, 2);
	BARRIER();
}

/* The handlers nest, and an even code is thrown on to the next one out. */
static KEPT int protect(int which, int levels)
{
	jmp_buf *outer = handler;
	jmp_buf here;
	int code;

	handler = &here;
	code = setjmp(here);
	if (!code && levels)
		trail += protect(which, levels - 1);
	else if (!code)
		attempt(which);
	handler = outer;
	if (code && code % 2 == 0 && outer)
		throw(code);
	return code;
}

static void report(void)
{
	printf("%ld\n", trail);
}

static KEPT void finish(int depth)
{
	if (depth == 0)
		exit(0);
	if (depth > 0)
		finish(depth - 1);
	BARRIER();
}

int main(void)
{
	volatile int count = 8;

	if (atexit(report))
		return 1;
	for (int which = 0; which < count; which++) {
		int code = protect(which, which % 3);

		trail += code;
	}
	finish(count / 2);
	return 1;
}
