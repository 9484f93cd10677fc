/* Touches pages for the first time in many ways. That must take no step. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define PAGES 16
#define GIGABYTE (1L << 30)

static char *map(void *at, long size, int protection, int flags)
{
	return mmap(at, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags,
		    -1, 0);
}

/* The task's clock counts its steps. */
static long steps(void)
{
	struct timespec now;

	syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
	return now.tv_nsec;
}

static __attribute__((noinline)) long touch(char *pages, volatile int size)
{
	long start = steps(), expected = 0;

	pages[0] = ((volatile char *)pages)[PAGE];
	memset(pages + 3 * PAGE - 5, 1, size);
	memcpy(pages + 5 * PAGE - 5, pages + 7 * PAGE - 9, size);
	memset(pages + 8 * PAGE + 1, 2, size * 100);
	__atomic_compare_exchange_n((long *)(pages + 12 * PAGE), &expected, 1,
				    0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
	return steps() - start;
}

int main(void)
{
	char *reserved = map(NULL, 200 * GIGABYTE, PROT_NONE, MAP_NORESERVE);
	char *pages = map(reserved + 100 * GIGABYTE, PAGES * PAGE,
			  PROT_READ | PROT_WRITE, MAP_FIXED);
	long touched, untouched;
	char *moved;

	touch(pages, 100); /* binds the functions */
	memset(pages, 0, PAGES * PAGE);
	touched = touch(pages, 100);
	madvise(pages, PAGES * PAGE, MADV_DONTNEED);
	printf("discarded %d\n", pages[3 * PAGE]);
	madvise(pages, PAGES * PAGE, MADV_DONTNEED);
	untouched = touch(pages, 100);
	printf("extra steps %ld\n", untouched - touched);

	printf("grown in place %d\n",
	       mremap(pages, PAGES * PAGE, 2 * PAGES * PAGE, 0) != MAP_FAILED);
	moved = mremap(pages, PAGES * PAGE, 2 * PAGES * PAGE, MREMAP_MAYMOVE);
	printf("moved %d %d %d\n", moved != pages, moved[3 * PAGE],
	       moved[20 * PAGE]);
	printf("old %d\n", mprotect(pages, PAGE, PROT_READ));
	printf("untouched ");
	fflush(stdout);
	write(1, moved + 30 * PAGE, 1);
	printf(" freed %d\n", munmap(reserved, 200 * GIGABYTE));
	return 0;
}
