#include "base/array.h"

#include <string.h>

/* The capacity doubles whenever the count reaches a power of two. */
void *array_grow(void *items, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		items = resize(items, 2 * count, size);
	memset((char *)items + count * size, 0, size);
	return items;
}
