/* Functions for --walker-function, and a small task that shows what they have changed. */
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int walker(void **buffer, int size);
walker vandal, locks, faults, hangs, polls, aborts, sleeps, overruns,
	overcounts, gorges;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const volatile char *const constant = "constant";
static volatile int counter;

static void *page_of(const volatile void *at)
{
	return (void *)((uintptr_t)at & ~(uintptr_t)4095);
}

/* It gives no chain if it finds a trace of an earlier call, or cannot do its damage. */
int vandal(void **buffer, int size)
{
	static int calls;
	int count = backtrace(buffer, size), ends[2];
	char *fresh = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	sigset_t all;

	if (calls++ || fresh == MAP_FAILED || *fresh || *constant != 'c' ||
	    mprotect(page_of(constant), 4096,
		     PROT_READ | PROT_WRITE | PROT_EXEC) ||
	    pipe(ends) || write(ends[1], "x", 1) != 1 ||
	    read(ends[0], fresh, 1) != 1 || *fresh != 'x' ||
	    open("/tmp/left", O_WRONLY | O_CREAT, 0600) >= 0 ||
	    sbrk(8192) == (void *)-1 || getrandom(fresh, 8, 0) != 8)
		return 0;
	*(volatile char *)constant = 'x';
	counter += 1000;
	errno = EDOM;
	fesetround(FE_UPWARD);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	if (write(STDOUT_FILENO, "noise\n", 6) != 6 || close(STDOUT_FILENO))
		return 0;
	return count;
}

int locks(void **buffer, int size)
{
	pthread_mutex_lock(&lock);
	return backtrace(buffer, size);
}

int faults(void **buffer, int size)
{
	return *(volatile int *)buffer[size - 1];
}

int hangs(void **buffer, int size)
{
	while (counter == 1)
		;
	return backtrace(buffer, size);
}

int polls(void **buffer, int size)
{
	while (counter == 1)
		sched_yield();
	return backtrace(buffer, size);
}

int aborts(void **buffer, int size)
{
	(void)buffer, (void)size;
	abort();
}

int sleeps(void **buffer, int size)
{
	(void)buffer, (void)size;
	return usleep(10);
}

int overruns(void **buffer, int size)
{
	buffer[size] = buffer;
	return size;
}

int overcounts(void **buffer, int size)
{
	(void)buffer;
	return size + 1;
}

int gorges(void **buffer, int size)
{
	size_t plenty = 16 << 20;
	volatile char *block = malloc(plenty);

	for (size_t at = 0; at < plenty; at += 4096)
		block[at] = 1;
	free((char *)block);
	return backtrace(buffer, size);
}

static __attribute__((noipa)) void with_lock(void)
{
	counter++;
	counter++;
}

static __attribute__((noipa)) double work(double x)
{
	pthread_mutex_lock(&lock);
	with_lock();
	pthread_mutex_unlock(&lock);
	return x / 3;
}

int main(void)
{
	double third = work(1);
	int error = errno, fd = open("/dev/null", O_RDONLY);
	unsigned int random;
	struct stat status;
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	if (getrandom(&random, sizeof(random), 0) < 0 || stat("/tmp", &status))
		return 1;
	printf("%a %d %c %d %d %d %x %p %d %d\n", third, counter, *constant,
	       error, fd, sigismember(&blocked, SIGINT), random, sbrk(0),
	       access("/tmp/left", F_OK), (int)status.st_ino);
	return 0;
}
