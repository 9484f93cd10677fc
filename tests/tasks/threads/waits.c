/* Waits in each way that a thread can, and prints how each wait ended. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/time.h>
#include <unistd.h>

#define SHOW(call) show(#call, (long)(call))
#define MILLISECOND 1000000

static char bytes[200000];
static int ends[2];
static __thread volatile int handled;

static void show(const char *call, long result)
{
	printf("%s = %ld %s\n", call, result,
	       result < 0 ? strerror(errno) : "");
}

static pthread_t start(void *(*function)(void *))
{
	pthread_t thread;

	pthread_create(&thread, NULL, function, NULL);
	return thread;
}

static long join(pthread_t thread)
{
	void *result;

	pthread_join(thread, &result);
	return (long)result;
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 + time.tv_nsec / MILLISECOND;
}

static void time_out(void)
{
	long begun = now();
	struct timespec past = { 0 };
	sigset_t none;
	sem_t never;

	sem_init(&never, 0, 0);
	sigemptyset(&none);
	SHOW(sem_timedwait(&never, &past));
	SHOW(usleep(5000));
	SHOW(poll(&(struct pollfd){ ends[0], POLLIN }, 1, 5));
	SHOW(select(0, NULL, NULL, NULL, &(struct timeval){ 0, 5000 }));
	SHOW(sigtimedwait(&none, NULL,
			  &(struct timespec){ 0, 5 * MILLISECOND }));
	SHOW(now() - begun >= 20);
}

/* It is more than a pipe holds. */
static void *write_much(void *unused)
{
	return (void *)write(ends[1], bytes, sizeof(bytes));
}

static void use_pipes(void)
{
	struct epoll_event event = { EPOLLIN, { .u32 = 77 } };
	int epoll = epoll_create1(0), counter = eventfd(0, EFD_NONBLOCK);
	pthread_t writer;
	eventfd_t count;
	long total = 0;

	SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event));
	SHOW(epoll_wait(epoll, &event, 1, 0));
	writer = start(write_much);
	SHOW(epoll_wait(epoll, &event, 1, -1) + event.data.u32);
	while (total < (long)sizeof(bytes))
		total += read(ends[0], bytes, 30000);
	SHOW(join(writer) + total);

	event.events = EPOLLIN | EPOLLET;
	SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event));
	SHOW(eventfd_read(counter, &count));
	SHOW(eventfd_write(counter, 3) + eventfd_write(counter, 4));
	SHOW(epoll_wait(epoll, &event, 1, 0));
	SHOW(epoll_wait(epoll, &event, 1, 0));
	SHOW(eventfd_read(counter, &count) + count);
}

static void handle(int number)
{
	handled = number;
}

static void handle_with(int number, int flags)
{
	sigaction(number,
		  &(struct sigaction){ .sa_handler = handle,
				       .sa_flags = flags },
		  NULL);
}

static void *read_one(void *unused)
{
	return (void *)(100 * (read(ends[0], bytes, 1) + 2) + handled);
}

/* The reader gets a signal, again and again, and at last a byte. */
static long interrupt_reader(int flags)
{
	pthread_t reader;

	handle_with(SIGUSR1, flags);
	reader = start(read_one);
	for (int i = 0; i < 5; i++) {
		usleep(20000);
		pthread_kill(reader, SIGUSR1);
	}
	usleep(20000);
	if (flags)
		write(ends[1], "", 1);
	return join(reader);
}

static void *take_alarm(void *unused)
{
	sigset_t none;

	sigemptyset(&none);
	sigsuspend(&none);
	return (void *)(long)handled;
}

static void use_signals(void)
{
	pthread_t taker;
	sigset_t alarms;

	SHOW(interrupt_reader(0));
	SHOW(interrupt_reader(SA_RESTART));

	/* Only the other thread can take this one. */
	handle_with(SIGALRM, 0);
	sigemptyset(&alarms);
	sigaddset(&alarms, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarms, NULL);
	taker = start(take_alarm);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 5000 },
		  NULL);
	SHOW(join(taker));
	SHOW(handled);
}

static void cancel_reader(void)
{
	pthread_t reader = start(read_one);

	usleep(5000);
	pthread_cancel(reader);
	SHOW(join(reader) == (long)PTHREAD_CANCELED);
}

int main(void)
{
	pipe(ends);
	time_out();
	use_pipes();
	use_signals();
	cancel_reader();
	signal(SIGPIPE, SIG_IGN);
	SHOW(close(ends[0]) ?: write(ends[1], "", 1));
	/* The task outlives its first thread. */
	start(write_much);
	pthread_exit(NULL);
}
