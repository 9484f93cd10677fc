/* A stand-in for libc's bsearch(), to be built without frame pointers. */
#include <stddef.h>

void *bsearch(const void *key, const void *base, size_t count, size_t size,
	      int (*compare)(const void *, const void *));

void *bsearch(const void *key, const void *base, size_t count, size_t size,
	      int (*compare)(const void *, const void *))
{
	for (const char *item = base; count--; item += size)
		if (!compare(key, item))
			return (void *)item;
	return NULL;
}
