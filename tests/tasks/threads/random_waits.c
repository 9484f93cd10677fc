/* Makes the calls on threads, time and waiting, with random arguments from a seed. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#define THREADS 3
#define ROUNDS 3000
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(...)  \
	((long[]){ \
		__VA_ARGS__ })[random() % COUNT_OF(((long[]){ __VA_ARGS__ }))]

#define REPORT_FD 200
#define WAKE_UP SIGRTMAX /* it ends any wait, since `mask` leaves it out */

/* A letter for each argument: see argument(). */
static const struct {
	long number;
	const char *arguments;
} calls[] = {
	{ SYS_futex, "afnaan" },      { SYS_futex, "afnnan" },
	{ SYS_clone, "ssaaa" },	      { SYS_set_robust_list, "as" },
	{ SYS_set_tid_address, "a" }, { SYS_sched_getaffinity, "nsa" },
	{ SYS_sched_yield, "" },      { SYS_getpgid, "s" },
	{ SYS_nanosleep, "aa" },      { SYS_clock_nanosleep, "nnaa" },
	{ SYS_clock_gettime, "na" },  { SYS_clock_getres, "na" },
	{ SYS_getitimer, "na" },      { SYS_setitimer, "naa" },
	{ SYS_times, "a" },	      { SYS_getrusage, "na" },
	{ SYS_pipe2, "an" },	      { SYS_eventfd2, "sn" },
	{ SYS_read, "das" },	      { SYS_write, "das" },
	{ SYS_writev, "dan" },	      { SYS_close, "d" },
	{ SYS_dup3, "ddn" },	      { SYS_ppoll, "anams" },
	{ SYS_pselect6, "saaaaa" },   { SYS_epoll_create1, "n" },
	{ SYS_epoll_ctl, "dnda" },    { SYS_epoll_pwait, "dansms" },
	{ SYS_rt_sigsuspend, "ms" },  { SYS_rt_sigtimedwait, "maas" },
	{ SYS_tgkill, "nsn" },
};

static __thread long words[1024];
static long shared[1024];
static const long mask = 0xffffff;
static _Atomic long failed, finished;

static long argument(char kind)
{
	switch (kind) {
	case 'd':
		return PICK(3, 3, 4, 4, 5, 6, 7, 8, 255, 256, -1);
	case 'f':
		return PICK(0, 1, 3, 4, 9, 10, 128, 137, 5, -1);
	case 'm':
		return PICK((long)&mask, (long)&mask, 0, 0x80200000, -1);
	case 's':
		return PICK(0, 1, 8, 8, 8, 24, 300, 1L << 38, 1L << 62, -1);
	case 'a':
		for (int i = 0; i < 4; i++)
			words[i] = argument(PICK('n', 'n', 'd', 's')) &
				   (~0UL >> 1);
		if (random() % 5)
			return PICK((long)words, (long)words, (long)shared, 0);
		return PICK((long)words + 1, 0x80200000, 0x3ffffff000, 1L << 38,
			    -4096, -1);
	default:
		return PICK(0, 0, 0, 1, 1, 2, 3, 14, -1);
	}
}

static void *make_calls(void *unused)
{
	for (int i = 0; i < ROUNDS; i++) {
		size_t which = random() % COUNT_OF(calls);
		long a[6] = { 0 };

		for (int k = 0; calls[which].arguments[k]; k++)
			a[k] = argument(calls[which].arguments[k]);
		failed += syscall(calls[which].number, a[0], a[1], a[2], a[3],
				  a[4], a[5]) == -1;
	}
	/* The exit follows its list of robust mutexes, wherever that leads. */
	finished++;
	syscall(SYS_exit, 0);
	return unused;
}

static void wake_up(int number)
{
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];

	srandom(atoi(argv[argc - 1]));
	dup2(1, REPORT_FD);
	for (int number = 1; number < 32; number++)
		signal(number, SIG_IGN);
	sigaction(WAKE_UP, &(struct sigaction){ .sa_handler = wake_up }, NULL);
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, make_calls, NULL);
	while (finished < THREADS) {
		usleep(1000);
		for (int id = 2; id < 2 + THREADS; id++)
			syscall(SYS_tkill, id, WAKE_UP);
	}
	dprintf(REPORT_FD, "%ld of %d failed\n", failed, THREADS * ROUNDS);
	return 0;
}
