/* Lazy binding, an IFUNC, thread-local storage, the vDSO and the environment. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static __thread int counter = 40;

static int add_two(int value)
{
	return value + 2;
}

static int (*choose(void))(int)
{
	return add_two;
}

int chosen(int value) __attribute__((ifunc("choose")));

int main(int argc, char **argv)
{
	struct timespec now;

	counter = chosen(counter);
	printf("hello %s %s %d %d\n", argc > 1 ? argv[1] : "-",
	       getenv("WHO") ?: "nobody", counter,
	       clock_gettime(CLOCK_MONOTONIC, &now));
	return 7;
}
