/*
 * The chain passes from the program into libc and back. Built without frame
 * pointers, the program is above and below a libc that has them.
 */
#include <stdlib.h>

#include "../shape.h"

static KEPT int f(const void *left, const void *right)
{
	SPIN(5);
	return *(const int *)left - *(const int *)right;
}

static KEPT int search(int key)
{
	static const int primes[] = { 2, 3, 5, 7, 11 };
	/* Through a pointer, so that no header's inline copy is used. */
	__typeof__(bsearch) *volatile find = bsearch;

	return find(&key, primes, 5, sizeof(*primes), f) != NULL;
}

int main(void)
{
	return search(7) && !search(4) ? 0 : 1;
}
