#include <pthread.h>
#include <signal.h>

volatile int seen;

void handler(int number)
{
	seen = number;
}

void *worker(void *result)
{
	raise(SIGUSR1);
	return result;
}

int main(void)
{
	pthread_t thread;

	signal(SIGUSR1, handler);
	pthread_create(&thread, NULL, worker, NULL);
	pthread_join(thread, NULL);
	return seen - SIGUSR1;
}
