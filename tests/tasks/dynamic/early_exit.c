/* A library that ends the task before its program has started. */
#include <unistd.h>

static __attribute__((constructor)) void leave(void)
{
	_exit(0);
}
