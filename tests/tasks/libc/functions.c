/* One call into each part of libc and libm. */
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <regex.h> /* newlib 3's needs off_t from an earlier header */

/* So that the compiler cannot work the answers out. */
static volatile double one = 1;
static volatile size_t too_much = SIZE_MAX / 4;
static void *(*volatile allocate)(size_t) = malloc;

static int compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void mathematics(void)
{
	double complex root = csqrt(-4 * one);

	printf("%.12f %.12f %.12f %.12f\n", sin(one), exp(one), log(10 * one),
	       pow(2 * one, 0.5));
	printf("%.5f %.9f %g %ld\n", atan2f((float)one, 2), tgamma(one / 2),
	       fmod(7 * one, 4), lround(2.5 * one));
	printf("%g %g %.6f\n", creal(root), cimag(root), cabs(one + I));

	feclearexcept(FE_ALL_EXCEPT);
	fesetround(FE_UPWARD);
	one = one / 3;
	printf("%d ", fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT);
	printf("%d ", fegetround() == FE_UPWARD);
	fesetenv(FE_DFL_ENV);
	printf("%a\n", one);
}

static void memory(void)
{
	char *block = calloc(1 << 20, 1);
	void *aligned = aligned_alloc(4096, 4096);
	char *larger;

	if (!block)
		abort();
	block[77] = 'x';
	larger = realloc(block, 3 << 20);
	if (!larger)
		abort();
	printf("%c %d %d\n", larger[77], larger[78],
	       (int)((uintptr_t)aligned % 4096));
	free(larger);
	free(aligned);

	block = allocate(too_much);
	printf("%d\n", !block && errno == ENOMEM);
	free(block);
}

static void text(void)
{
	const char *words[] = { "pear", "apple", "fig" };
	regmatch_t match;
	regex_t pattern;

	qsort(words, 3, sizeof(*words), compare);
	printf("%s %s %s %c\n", words[0], words[1], words[2], toupper('q'));
	if (regcomp(&pattern, "[0-9]+x", REG_EXTENDED) ||
	    regexec(&pattern, "ab120xy", 1, &match, 0))
		abort();
	printf("%d %d\n", (int)match.rm_so, (int)match.rm_eo);
}

static void clocks(void)
{
	time_t moment = 5000000000;
	struct timespec before, after;
	char date[32];

	strftime(date, sizeof(date), "%F %T %a", gmtime(&moment));
	printf("%s %d\n", date, mktime(gmtime(&moment)) == moment);
	if (clock_gettime(CLOCK_MONOTONIC, &before) ||
	    clock_gettime(CLOCK_MONOTONIC, &after))
		abort();
	printf("%d %d %d\n",
	       after.tv_sec > before.tv_sec || after.tv_nsec >= before.tv_nsec,
	       clock() != (clock_t)-1, time(NULL) != (time_t)-1);
}

static void files(void)
{
	struct iovec parts[] = { { "wri", 3 }, { "tev\n", 4 } };

	printf("%d ", !fopen("file", "r") && errno == ENOSYS);
	printf("%d\n", write(99, "", 1) == -1 && errno == EBADF);
	writev(STDOUT_FILENO, parts, 2);
}

int main(void)
{
	mathematics();
	memory();
	text();
	clocks();
	files();
	return 0;
}
