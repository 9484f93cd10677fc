/* Makes the calls that take addresses and sizes, with seeded random arguments. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUNDS 2000
#define COUNT_OF(array) (long)(sizeof(array) / sizeof((array)[0]))

/* The program needs nothing in the megabyte below the vDSO. */
#define FREE_LOW 0x3fbff00000

static long pick(const long *values, long count)
{
	return values[random() % count];
}

static long address(void)
{
	static const long odd[] = { 0,	      0x80200000, 0x3ffffff000,
				    1L << 38, 1L << 62,	  -4096,
				    -1 };

	if (random() % 4 == 0)
		return pick(odd, COUNT_OF(odd));
	return FREE_LOW + random() % 200 * 4096 + (random() % 8 == 0);
}

static long size(void)
{
	static const long sizes[] = { 0,	1,	  4096,	 4097, 40960,
				      1L << 38, 1L << 62, -4096, -1 };

	return pick(sizes, COUNT_OF(sizes));
}

int main(void)
{
	static const long numbers[] = { SYS_munmap, SYS_mprotect,

					SYS_getrandom, SYS_sysinfo,
#ifdef __riscv
					SYS_riscv_flush_icache
#endif
	};
	static const long flags[] = { 0x22, 0x32, 0x21, 0x100022, 0x02, 0, -1 };
	long failed = 0;

	for (int i = 0; i < ROUNDS; i++) {
		long first = address(), length = size(), third = random() % 9;
		long map[6] = { first, length,
				third, pick(flags, COUNT_OF(flags)),
				-1,    0 };
		long result;

		/* This one would unmap the whole program, and rightly end it. */
		if (!first && length == 1L << 38)
			continue;
		if (random() % 3)
			result = syscall(pick(numbers, COUNT_OF(numbers)),
					 first, length, third);
		else
#ifdef __riscv
			result = syscall(SYS_mmap, map[0], map[1], map[2],
					 map[3], map[4], map[5]);
#else
			result = syscall(SYS_mmap, i % 9 ? (long)map : first);
#endif
		failed += result == -1;
	}
	printf("%ld of %d failed\n", failed, ROUNDS);
	return 0;
}
