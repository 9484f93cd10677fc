/* newlib's aligned_alloc() calls posix_memalign(), but leaves it to the port. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

int posix_memalign(void **block, size_t alignment, size_t size)
{
	void *aligned;

	if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
		return EINVAL;
	aligned = memalign(alignment, size);
	if (!aligned)
		return ENOMEM;
	*block = aligned;
	return 0;
}
