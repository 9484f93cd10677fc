/* Prints what a preloaded unw_backtrace() finds from a real signal, in a leaf. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

int unw_backtrace(void **buffer, int size) __attribute__((weak));
extern const char __executable_start[], etext[];
int *nowhere;

/* An entry in the program is given as its offset, one in a library as a dash. */
static void handle(int number)
{
	void *list[64];
	int count = unw_backtrace(list, 64);

	(void)number;
	for (int i = 1; i < count; i++) {
		const char *at = list[i];

		if (at >= __executable_start && at < etext)
			printf("%#tx\n", at - __executable_start);
		else if ((uintptr_t)at >> 48)
			printf("%p\n", list[i]);
		else
			puts("-");
	}
	fflush(stdout);
	_exit(0);
}

static __attribute__((noipa)) int leaf(const volatile int *pointer)
{
	return *pointer;
}

int main(void)
{
	sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = handle }, NULL);
	return leaf(nowhere) + 1;
}
