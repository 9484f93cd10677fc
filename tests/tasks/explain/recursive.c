/* A recursion whose return addresses are all equal, and a call into libc. */
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static const char *volatile word = "6";

static NOINLINE int factorial(int n)
{
	if (n < 2)
		return 1;
	return n * factorial(n - 1);
}

static NOINLINE int a_function_with_a_rather_long_name(int factor)
{
	return factorial(atoi(word)) * factor;
}

int main(int count, char **words)
{
	(void)words;
	return a_function_with_a_rather_long_name(count) != 720;
}
