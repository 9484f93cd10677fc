/* A later thread ends, or fails to start, in the way that the argument names. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t robust;

__attribute__((noipa)) static int descend(int depth)
{
	volatile char room[1000] = { 1 };

	return depth < 0 ? 0 : descend(depth + 1) + room[0];
}

static void *end(void *how)
{
	if (!strcmp(how, "overflow"))
		descend(0);
	if (!strcmp(how, "exit"))
		exit(9);
	if (!strcmp(how, "sleep"))
		sleep(86400);
	if (!strcmp(how, "many"))
		pause();
	pthread_mutex_lock(&robust);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_mutexattr_t kind;
	pthread_attr_t small;
	struct rusage usage;
	pthread_t thread;
	int count = 1, error;

	pthread_mutexattr_init(&kind);
	pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&robust, &kind);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 1 << 18);
	while (!(error = pthread_create(&thread, &small, end, argv[1])) &&
	       !strcmp(argv[1], "many"))
		count++;
	if (error)
		return !printf("%d %s\n", count, strerror(error));
	pthread_join(thread, NULL);
	getrusage(RUSAGE_SELF, &usage);
	printf("%ld s, %ld ticks, %ld us used, %s\n", time(NULL), times(NULL),
	       usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec,
	       strerror(pthread_mutex_lock(&robust)));
	return 0;
}
