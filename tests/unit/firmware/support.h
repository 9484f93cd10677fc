/* What the firmware's unit tests share: cmocka, a pool, and a captured log. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/bytes.h"

/* An array of addresses, then its length. */
#define LIST(...) \
	(uint64_t[]){ __VA_ARGS__ }, COUNT_OF(((uint64_t[]){ __VA_ARGS__ }))

#define TEST(name) cmocka_unit_test_setup(name, support_reset)

/* Empties the pool and the log. */
int support_reset(void **state);

/* All that has been logged. The caller may change it. */
char *support_log(void);

/* A copy of exactly that size, so that the sanitizer sees any overrun. */
void *support_copy(const void *bytes, size_t size);

#endif
