/* printf and scanf, and the integer types that their formats must agree with. */
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define PARSES(number) printf("%d", strtold(#number, NULL) == number##L)

int main(void)
{
	long double wide;
	long long big;
	wchar_t text[32];
	double real;
	size_t size;
	char word[8];

	printf("%lld %llx %zu %td %jd %hhd\n", LLONG_MIN, ULLONG_MAX,
	       sizeof(long double), (ptrdiff_t)-3, INTMAX_MAX, (signed char)-2);
	printf("%" PRId64 " %" PRIu32 " %" PRIxPTR " %" PRIdFAST16
	       " %" PRIuLEAST8 "\n",
	       INT64_MIN, UINT32_MAX, UINTPTR_MAX, (int_fast16_t)-5,
	       (uint_least8_t)200);
	printf("%f %.17g %e %a %g %g\n", 1.5, 0.1, -12345.678, 0.75, DBL_MAX,
	       __builtin_inf());
	printf("%.0f\n", 0x1p300);
	printf("%.30Lf %Lg\n", 1.0L / 3, 1e4000L);

	if (sscanf("-9000000000 42 2.5e3 0.1 abc", "%lld %zu %lf %Lf %7s", &big,
		   &size, &real, &wide, word) != 5)
		return 1;
	printf("%lld %zu %g %.25Lf %s\n", big, size, real, wide, word);
	printf("%d ", strtod("0.1", NULL) == 0.1);
	PARSES(0.1);
	PARSES(-2.5);
	PARSES(0.0);
	PARSES(3.14159265358979323846264338327950288);
	PARSES(123456789012345678901234567890e-7);
	PARSES(1e4000);
	PARSES(1e-4950);
	PARSES(0x1.23456789abcdef0123456789abcdp-9);
	printf(" %Lg %Lg\n", strtold("-inf", NULL), strtold("nan", NULL));

	swprintf(text, 32, L"%ls-%d-%.1f", L"wide", 7, 0.25 * 10);
	printf("%ls %zu\n", text, wcslen(text));
	setlocale(LC_ALL, "C.UTF-8");
	printf("%lc %zu\n", (wint_t)0xe9, mbstowcs(NULL, "\xc3\xa9", 0));
	return 0;
}
