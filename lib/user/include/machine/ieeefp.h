/*
 * newlib's header of this name stops at an ISA that it does not know, so s390x
 * is described first. Every other header of newlib's includes this one early.
 */
#if defined(__s390x__) && !defined(__IEEE_BIG_ENDIAN)
#define __IEEE_BIG_ENDIAN
#define _READ_WRITE_RETURN_TYPE _ssize_t
#endif

#include <machine/newlib-ieeefp.h>
