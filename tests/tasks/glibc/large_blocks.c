/* glibc's malloc maps large blocks, and unmaps them when they are freed. */
#include <stdio.h>
#include <stdlib.h>

#include "../shape.h"

#define MB (1L << 20)

int main(void)
{
	long sum = 0;
	char *grown = NULL;

	/* Between them, these are more than a task's memory. */
	for (long i = 1; i <= 5; i++) {
		char *block = calloc(60, MB), *old = grown;

		grown = realloc(old, (size_t)i * MB / 8);
		if (!block || !grown)
			abort();
		ESCAPE(block);
		sum += block[0] + block[60 * MB - 1];
		block[0] = block[60 * MB - 1] = 1;
		ESCAPE(block);
		grown[i] = (char)i;
		free(block);
	}
	printf("%ld %d %d\n", sum, grown[1], grown[5]);
	free(grown);
	return 0;
}
