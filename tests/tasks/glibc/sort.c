/* An ordinary program, for glibc: it allocates, sorts and prints. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 150 /* enough for qsort to ask how much memory there is */

struct item {
	long key;
	char *name;
};

static int by_key(const void *a, const void *b)
{
	const struct item *first = a, *second = b;

	return (first->key > second->key) - (first->key < second->key);
}

int main(int argc, char **argv)
{
	struct item *items = calloc(COUNT, sizeof(*items));

	if (!items)
		return 1;
	for (int i = 0; i < COUNT; i++) {
		items[i].key = i * 7919 % 61;
		items[i].name = strdup(argv[argc - 1] + i % 3);
	}
	qsort(items, COUNT, sizeof(*items), by_key);
	for (int i = 0; i < COUNT; i++) {
		if (i % 40 == 0)
			printf("%ld %s %.3f\n", items[i].key, items[i].name,
			       i / 7.0);
		free(items[i].name);
	}
	free(items);
	return 0;
}
