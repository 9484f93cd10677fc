/* The heap, for malloc. */
#include "call.h"

#define PAGE_SIZE 4096

void *_sbrk_r(struct _reent *reent, ptrdiff_t increment)
{
	static long end;
	long old_end;
	long new_end;

	/*
	 * Some systems round the first break up to a page and some do not.
	 * Rounding here makes malloc take the same paths on all of them.
	 */
	if (!end)
		end = (user_call(USER_BRK, 0, 0, 0) + PAGE_SIZE - 1) &
		      -PAGE_SIZE;

	/* brk reports failure by returning the unchanged break. */
	old_end = end;
	if (__builtin_add_overflow(old_end, increment, &new_end) ||
	    user_call(USER_BRK, new_end, 0, 0) != new_end)
		return (void *)(long)user_fail(reent, ENOMEM);
	end = new_end;
	return (void *)old_end;
}
