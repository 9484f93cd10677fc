/* Binds and calls into libc, which calls back. It writes where two functions are. */
#include <stdlib.h>
#include <unistd.h>

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

int main(void)
{
	static int numbers[] = { 5, 3, 9, 1, 7 };
	static void *const places[] = { main, abort };

	qsort(numbers, 5, sizeof(*numbers), compare);
	/* exit() would visit the vDSO, which qemu-user 7.2 does not have. */
	_exit(write(1, places, sizeof(places)) != sizeof(places));
}
