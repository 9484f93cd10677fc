/* Arithmetic that leaves the program: libgcc's helpers, libm, and dtoa. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "../shape.h"

static KEPT long double series(long double x, int terms)
{
	long double sum = 1, term = 1;

	for (int i = 1; i < terms && term > 1e-9L; i++) {
		term *= x / i;
		sum += term;
	}
	return sum - x;
}

static KEPT long wide(__int128 a, __int128 b)
{
	unsigned __int128 product = (unsigned __int128)a * 12345;

	return (long)(a / b + a % b) + (long)(product / (unsigned long)b) +
	       (long)((double)a / 1e15) + (long)((__int128)(float)b >> 3);
}

static KEPT double spiral(double _Complex z, double _Complex w)
{
	return __real__(z * w / (z + w));
}

static KEPT int bits(unsigned long word)
{
	return __builtin_popcountl(word) + __builtin_clzl(word) +
	       __builtin_ctzl(word) + (int)(__builtin_bswap64(word) % 7);
}

static KEPT double transcendental(double x)
{
	/* A huge angle takes the long way through the argument reduction. */
	return sin(x * 1e22) + pow(x, 2.5) + log(x) + exp(-x) + atan2(x, 3) +
	       fmod(x * 1000, 7) + tgamma(x) + (double)tanf((float)x);
}

int main(void)
{
	volatile double x = 1.75;
	volatile long n = 987654321987;
	double sum = (double)series(x, 6) + spiral(x + 2.0i, 3 - x * 1.0i);

	sum += transcendental(x) + strtod("6.02214076e-3", NULL);
	printf("%.9f %ld %d\n", sum, wide((__int128)n * n, n + 5),
	       bits((unsigned long)n));
	return 0;
}
