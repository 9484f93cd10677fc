/*
 * The back end of strtold() and of scanf's %Lf. newlib's own always produces
 * the x87's 80-bit format, but long double is IEEE binary128 on both ISAs.
 */
#include <locale.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define PRECISION 113
#define FRACTION_BITS (PRECISION - 1)
#define BIAS 16383

/* These two are as in newlib's private gdtoa.h. */
struct format {
	int bits;
	int least_exponent; /* of the significand, taken as a whole number */
	int most_exponent;
	int rounding;
	int flush_to_zero;
};

enum {
	KIND_NORMAL = 1,
	KIND_DENORMAL = 2,
	KIND_INFINITE = 3,
	KIND_NAN = 4,
	KIND_NAN_WITH_BITS = 5,
	KIND_NO_NUMBER = 6,
	KIND_MASK = 7,
};

#define ROUND_TO_NEAREST 1

int _strtodg_l(struct _reent *reent, const char *text, char **end,
	       struct format *format, int32_t *exponent, uint32_t *words,
	       struct __locale_t *locale);
int _strtorx_l(struct _reent *reent, const char *text, char **end, int rounding,
	       long double *result, struct __locale_t *locale);

static long double assemble(const uint32_t words[4], int biased_exponent)
{
	unsigned __int128 bits = 0;
	long double value;

	for (int i = 3; i >= 0; i--)
		bits = bits << 32 | words[i];
	bits &= ((unsigned __int128)1 << FRACTION_BITS) - 1;
	bits |= (unsigned __int128)biased_exponent << FRACTION_BITS;
	memcpy(&value, &bits, sizeof(value));
	return value;
}

int _strtorx_l(struct _reent *reent, const char *text, char **end, int rounding,
	       long double *result, struct __locale_t *locale)
{
	struct format format = { PRECISION, 1 - BIAS - FRACTION_BITS,
				 BIAS - FRACTION_BITS, ROUND_TO_NEAREST, 0 };
	uint32_t words[4] = { 0 };
	int32_t exponent = 0;
	int outcome =
		_strtodg_l(reent, text, end, &format, &exponent, words, locale);

	(void)rounding; /* off the x87, newlib always asks to truncate */
	switch (outcome & KIND_MASK) {
	case KIND_NORMAL:
		*result = assemble(words, exponent + BIAS + FRACTION_BITS);
		break;
	case KIND_DENORMAL:
		*result = assemble(words, 0);
		break;
	case KIND_INFINITE:
		*result = INFINITY;
		break;
	case KIND_NAN:
	case KIND_NAN_WITH_BITS:
		*result = NAN;
		break;
	default:
		*result = 0;
	}
	/* The outcome has the sign too, but in a bit that varies by release. */
	if ((outcome & KIND_MASK) != KIND_NO_NUMBER &&
	    text[strspn(text, " \t\n\v\f\r")] == '-')
		*result = -*result;
	return outcome;
}
