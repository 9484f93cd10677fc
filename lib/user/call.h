/* From Linux's way of reporting errors to newlib's. */
#ifndef USER_CALL_H
#define USER_CALL_H

#include <errno.h>
#include <reent.h>

#include "isa.h"

#define LINUX_ENOSYS 38

static inline int user_fail(struct _reent *reent, int error)
{
	reent->_errno = error;
	return -1;
}

/* Linux returns minus the error. newlib numbers errors alike up to ERANGE. */
static inline long user_result(struct _reent *reent, long result)
{
	if (result >= 0)
		return result;
	if (result >= -ERANGE)
		return user_fail(reent, (int)-result);
	return user_fail(reent, result == -LINUX_ENOSYS ? ENOSYS : EIO);
}

#endif
