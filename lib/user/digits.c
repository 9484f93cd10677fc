/*
 * Once printf knows %Lf, newlib converts every floating-point number with its
 * long double routine, which costs tens of thousands of instructions and runs
 * out of digits on large values. Numbers that fit a double go to the exact and
 * much faster routine instead.
 */
#include <stdlib.h>

typedef char *converter(struct _reent *reent, long double value, int mode,
			int digits, int *point, int *sign, char **end);

converter _ldtoa_r;
converter __newlib_ldtoa_r; /* renamed by unpack-newlib.sh */

char *_ldtoa_r(struct _reent *reent, long double value, int mode, int digits,
	       int *point, int *sign, char **end)
{
	if ((double)value == value)
		return _dtoa_r(reent, (double)value, mode, digits, point, sign,
			       end);
	return __newlib_ldtoa_r(reent, value, mode, digits, point, sign, end);
}
