/*
 * What a user's walker may call, beside libfwalk and lib/base/bytes.c. The
 * tasks' C library is of no use to it: that is built to use the FPU. Each
 * function is weak, so that a walker may bring its own.
 */
#include "lib/base/bytes.h"
#include "lib/harness/own/own.h"

typedef int comparison(const void *a, const void *b);

PROVIDE(void *memchr(const void *bytes, int value, size_t size))
{
	for (const uint8_t *at = bytes; size--; at++)
		if (*at == (uint8_t)value)
			return (void *)at;
	return NULL;
}

PROVIDE(char *strchr(const char *text, int value))
{
	return memchr(text, value, strlen(text) + 1);
}

PROVIDE(size_t strnlen(const char *text, size_t most))
{
	const char *end = memchr(text, 0, most);

	return end ? (size_t)(end - text) : most;
}

PROVIDE(int strncmp(const char *a, const char *b, size_t most))
{
	return memcmp(a, b, smaller(strnlen(a, most) + 1, most));
}

PROVIDE(void *bsearch(const void *key, const void *base, size_t count,
		      size_t size, comparison *compare))
{
	for (size_t low = 0; low < count;) {
		size_t middle = low + (count - low) / 2;
		const uint8_t *element = (const uint8_t *)base + middle * size;
		int order = compare(key, element);

		if (!order)
			return (void *)element;
		if (order < 0)
			count = middle;
		else
			low = middle + 1;
	}
	return NULL;
}

static void swap(uint8_t *a, uint8_t *b, size_t size)
{
	while (size--) {
		uint8_t held = a[size];

		a[size] = b[size];
		b[size] = held;
	}
}

/* A Shell sort, which needs no memory. */
PROVIDE(void qsort(void *base, size_t count, size_t size, comparison *compare))
{
	uint8_t *first = base;

	for (size_t gap = count; gap > 1;) {
		gap = gap < 5 ? 1 : gap * 5 / 11;
		for (size_t i = gap; i < count; i++)
			for (size_t at = i; at >= gap; at -= gap) {
				uint8_t *right = first + at * size;

				if (compare(right - gap * size, right) <= 0)
					break;
				swap(right - gap * size, right, size);
			}
	}
}

/* These two give the verdict "crashed". newlib's assert() calls the second. */
PROVIDE(_Noreturn void abort(void))
{
	__builtin_trap();
}

PROVIDE(_Noreturn void __assert_func(const char *file, int line,
				     const char *function, const char *text))
{
	(void)file, (void)line, (void)function, (void)text;
	__builtin_trap();
}

/* So do glibc's assert(), a pure virtual call, and libstdc++'s usual throws. */
#define ABORTS(name)                               \
	extern typeof(abort)(name) __attribute__(( \
		weak, alias("abort"), noreturn, nothrow, leaf, cold))

ABORTS(__assert_fail);
ABORTS(__cxa_pure_virtual);
ABORTS(_ZSt17__throw_bad_allocv);
ABORTS(_ZSt20__throw_length_errorPKc);
ABORTS(_ZSt24__throw_out_of_range_fmtPKcz);
ABORTS(_ZSt28__throw_bad_array_new_lengthv);

/* A walker never exits, so no global is destroyed. */
PROVIDE(int __cxa_atexit(void))
{
	return 0;
}

__attribute__((weak)) void *__dso_handle;

/* With explain's flags, GCC puts these around the constructors. */
PROVIDE(void __asan_before_dynamic_init(const char *file))
{
	(void)file;
}

PROVIDE(void __asan_after_dynamic_init(void))
{
}

/* What GCC calls for its builtins, where the ISA has no instruction. */
PROVIDE(int __popcountdi2(uint64_t word))
{
	int count = 0;

	for (; word; word &= word - 1)
		count++;
	return count;
}

PROVIDE(int __paritydi2(uint64_t word))
{
	return __popcountdi2(word) % 2;
}

PROVIDE(int __ctzdi2(uint64_t word))
{
	return __popcountdi2(~word & (word - 1));
}

PROVIDE(int __ffsdi2(uint64_t word))
{
	return word ? __ctzdi2(word) + 1 : 0;
}

PROVIDE(int __clzdi2(uint64_t word))
{
	int count = 64;

	for (; word; word >>= 1)
		count--;
	return count;
}

PROVIDE(uint64_t __bswapdi2(uint64_t word))
{
	uint64_t swapped = 0;

	for (int i = 0; i < 8; i++, word >>= 8)
		swapped = swapped << 8 | (word & 0xff);
	return swapped;
}

PROVIDE(int32_t __bswapsi2(uint32_t word))
{
	return (int32_t)(__bswapdi2(word) >> 32);
}
