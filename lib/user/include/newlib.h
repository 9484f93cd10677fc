/* How newlib is configured. Its configure script would write this file. */
#ifndef __NEWLIB_H__
#define __NEWLIB_H__ 1

#include <_newlib_version.h>

/*
 * Every format of C99's printf and scanf; %ls needs multibyte support. POSIX's
 * %1$s stays off: newlib's code for it crashes where va_list is an array, as
 * it is on s390x.
 */
#define _WANT_IO_C99_FORMATS 1
#define _WANT_IO_LONG_LONG 1
#define _WANT_IO_LONG_DOUBLE 1
#define _MB_CAPABLE 1
#define _MB_LEN_MAX 8

/* newlib's defaults. */
#define _ATEXIT_DYNAMIC_ALLOC 1
#define _FSEEK_OPTIMIZATION 1
#define _FVWRITE_IN_STREAMIO 1
#define _HAVE_LONG_DOUBLE 1
#define _REENT_CHECK_VERIFY 1
#define _UNBUF_STREAM_OPT 1
#define _WIDE_ORIENT 1

/* These make <time.h> declare clock_gettime() and its clocks. */
#define _POSIX_TIMERS 1
#define _POSIX_MONOTONIC_CLOCK 200112L
#define _POSIX_CPUTIME 1
#define _POSIX_THREAD_CPUTIME 1

#endif
