/* Changes its memory in every way that a recording has to follow. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../shape.h"

#define PAGE 4096L
#define DATA (PROT_READ | PROT_WRITE)
#define MANY 300 /* more pages than the firmware keeps open */

/* Holds an address in a register for long enough that a walker looks there. */
static KEPT void look(const char *address)
{
	for (int i = 0; i < 24; i++)
		__asm__ volatile("" : : "r"(address) : "memory");
}

static char *map(long pages, int fd)
{
	return mmap(NULL, pages * PAGE, DATA,
		    MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
}

static void handle(int number)
{
	look((char *)&number + 512);
}

static void *work(void *pages)
{
	char own[64];

	snprintf(own, sizeof(own), "%p", pages);
	look(own);
	return memcpy(pages, own, sizeof(own));
}

static void change_by_instructions(char *pages, volatile int size)
{
	long expected = 0;

	__atomic_compare_exchange_n((long *)pages, &expected, 7, 0,
				    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
	look(pages);
	__atomic_fetch_add((long *)pages, 3, __ATOMIC_SEQ_CST);
	look(pages);
	memset(pages + PAGE - 5, 1, size);
	look(pages + PAGE);
	stpcpy(pages + 2 * PAGE - 9, pages + PAGE - 5);
	look(pages + 2 * PAGE);
}

static void change_by_calls(char *pages)
{
	int fd = open("/tmp/written", O_RDWR | O_CREAT, 0600);

	look(pages + read(0, pages, 100));
	madvise(pages, PAGE, MADV_DONTNEED);
	look(pages);
	mprotect(pages + PAGE, PAGE, PROT_NONE);
	look(pages + PAGE);
	mprotect(pages + PAGE, PAGE, DATA);
	pages[PAGE]++;
	look(pages + PAGE);
	look(mremap(pages + PAGE, PAGE, 9 * PAGE, MREMAP_MAYMOVE));
	look(pages + PAGE);
	for (int i = 0; i < 2 && pwrite(fd, "ab" + i, 2, 0) == 2; i++) {
		pages = map(1, fd);
		look(pages);
		pages[9] = 1;
		look(pages);
		munmap(pages, PAGE);
	}
}

int main(void)
{
	char *pages = map(MANY, -1);
	pthread_t thread;

	change_by_instructions(pages, 100);
	for (long i = 3; i < MANY; i++)
		pages[i * PAGE] = (char)i;
	look(pages + 3 * PAGE);
	look(pages + (MANY - 1) * PAGE);
	signal(SIGUSR1, handle);
	raise(SIGUSR1);
	pthread_create(&thread, NULL, work, pages + 4 * PAGE);
	pthread_join(thread, NULL);
	look(pages + 4 * PAGE);
	change_by_calls(pages);
	return 0;
}
