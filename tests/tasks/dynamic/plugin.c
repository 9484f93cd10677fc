/* A library for opener.c. Each value of FRAME gives other frames at the same addresses. */
#ifndef FRAME
#define FRAME 16
#endif
static __thread int calls;

static __attribute__((noinline)) int inner(int (*back)(int), int value)
{
	volatile char room[FRAME];

	room[0] = (char)value;
	return back(value) + room[0];
}

int plugin_run(int (*back)(int), int value);

int plugin_run(int (*back)(int), int value)
{
	return inner(back, value) + FRAME + ++calls;
}
