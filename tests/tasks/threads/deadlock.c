/* Two threads take two mutexes in opposite orders, and the first waits for both. */
#include <pthread.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t right = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both_hold_one;

static void *left_first(void *unused)
{
	pthread_mutex_lock(&left);
	pthread_barrier_wait(&both_hold_one);
	pthread_mutex_lock(&right);
	return unused;
}

static void *right_first(void *unused)
{
	pthread_mutex_lock(&right);
	pthread_barrier_wait(&both_hold_one);
	pthread_mutex_lock(&left);
	return unused;
}

int main(void)
{
	pthread_t one, other;

	pthread_barrier_init(&both_hold_one, NULL, 2);
	pthread_create(&one, NULL, left_first, NULL);
	pthread_create(&other, NULL, right_first, NULL);
	pthread_join(one, NULL);
	return 0;
}
