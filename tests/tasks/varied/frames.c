/* Frames: varargs, alloca, VLAs, alignment, huge arrays, register pressure. */
#include <stdarg.h>
#include <stdio.h>

#include "../shape.h"

struct big {
	long word[12];
};

static KEPT long touch(char *bytes, size_t size)
{
	bytes[0] = (char)(size % 100);
	bytes[size - 1] = 3;
	ESCAPE(bytes);
	return bytes[0] + bytes[size - 1];
}

static KEPT long sum_list(int count, va_list list)
{
	long sum = 0;

	while (count--)
		sum += count % 2 ? va_arg(list, long) :
				   (long)va_arg(list, double);
	return sum;
}

static KEPT long variadic(int count, ...)
{
	va_list list;
	long sum;

	va_start(list, count);
	sum = sum_list(count, list);
	va_end(list);
	return sum;
}

static KEPT long variadic_leaf(long a, long b, long c, long d, ...)
{
	va_list list;

	va_start(list, d);
	while (d--)
		a += va_arg(list, long) * b + c;
	va_end(list);
	return a;
}

static KEPT long variadic_alloca(size_t size, ...)
{
	va_list list;
	long sum;

	va_start(list, size);
	sum = touch(__builtin_alloca(size), size) + va_arg(list, long);
	va_end(list);
	return sum;
}

static KEPT long growing(size_t size)
{
	long sum = 0;

	for (size_t i = 1; i < 4; i++)
		sum += touch(__builtin_alloca(size * i), size * i);
	return sum;
}

static KEPT long recursive_vla(size_t size)
{
	if (size < 8)
		return 1;

	char array[size];

	return recursive_vla(size / 3) + touch(array, size);
}

static KEPT long leaf_vla(size_t size)
{
	volatile char array[size];

	array[size / 2] = 5;
	return array[size / 2];
}

static KEPT long aligned_and_dynamic(size_t size)
{
	_Alignas(128) char fixed[24];
	char array[size];

	return touch(fixed, sizeof(fixed)) + touch(array, size);
}

/* Each size is past the reach of one more kind of immediate. */
#define LARGE_FRAME(name, size, inner)                        \
	static KEPT long name(void)                           \
	{                                                     \
		char array[size];                             \
                                                              \
		return touch(array, sizeof(array)) + (inner); \
	}

LARGE_FRAME(frame_2k, 2040, 0)
LARGE_FRAME(frame_5k, 5000, frame_2k())
LARGE_FRAME(frame_40k, 40000, frame_5k())
LARGE_FRAME(frame_530k, 530000, frame_2k())

static KEPT long large_leaf(size_t index)
{
	volatile char array[9000];

	array[index] = 7;
	return array[index];
}

static KEPT struct big by_value(struct big big, long a, long b, long c, long d,
				long e, long f, long g, long h, long i)
{
	big.word[3] += a + b + c + d + e + f + g + h + i;
	return big;
}

/* Enough live values to fill every callee-saved register, of both kinds. */
static KEPT long pressure(const volatile long *in, long (*call)(size_t))
{
	long a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5];
	long g = in[6], h = in[7], i = in[8], j = in[9], k = in[10];
	double x = (double)in[1], y = (double)in[2], z = (double)in[3];
	long l = in[11] + call(50);

	return a * l + b * k + c * j + d * i + e * h + f * g + (a ^ b ^ c) +
	       (long)(x * (double)l + y / z) + (d | e | f | g | h | i | j | k);
}

/* In a leaf, the same pressure makes the link register a scratch register. */
static KEPT long leaf_pressure(const volatile long *in)
{
	long v[30], sum = 0;

#pragma GCC unroll 30
	for (int i = 0; i < 30; i++)
		v[i] = in[i % 12];
#pragma GCC unroll 30
	for (int i = 0; i < 30; i++)
		sum = (sum + v[29 - i] * in[0]) ^ v[i];
	return sum;
}

int main(void)
{
	struct big big = { { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 } };
	volatile size_t size = 200;
	long sum = variadic(6, 1L, 2.0, 3L, 4.0, 5L, 6.0);

	sum += variadic_leaf(1, 2, 3, 6, 1L, 2L, 3L, 4L, 5L, 6L);
	sum += variadic_alloca(size, 9L) + growing(size) + leaf_vla(size);
	sum += recursive_vla(size * 9) + aligned_and_dynamic(size);
	sum += frame_40k() + frame_530k() + large_leaf(size);
	big = by_value(big, 1, 2, 3, 4, 5, 6, 7, 8, sum);
	sum += pressure(big.word, recursive_vla) + leaf_pressure(big.word);
	printf("%ld\n", sum);
	return 0;
}
