/* Threads that share a counter, a mutex and a condition, and have their own TLS. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#define WORKERS 3
#define ROUNDS 600

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_here = PTHREAD_COND_INITIALIZER;
static int here;
static long locked_total;
static atomic_long swapped_total;
static __thread long own_total = 5;

/* On riscv64 this is a loop of lr and sc. */
static void add_by_swapping(long amount)
{
	long seen = atomic_load(&swapped_total);

	while (!atomic_compare_exchange_weak(&swapped_total, &seen,
					     seen + amount))
		;
}

__attribute__((noinline)) static double add(long amount, double sum)
{
	add_by_swapping(amount);
	own_total += amount;
	pthread_mutex_lock(&lock);
	locked_total += amount;
	pthread_mutex_unlock(&lock);
	return sum + (double)amount / 4;
}

static void *work(void *argument)
{
	double sum = 0;

	pthread_mutex_lock(&lock);
	here++;
	pthread_cond_broadcast(&all_here);
	while (here < WORKERS)
		pthread_cond_wait(&all_here, &lock);
	pthread_mutex_unlock(&lock);
	for (int i = 0; i < ROUNDS; i++)
		sum = add((long)argument, sum);
	return (void *)(own_total + (long)sum);
}

int main(void)
{
	pthread_t workers[WORKERS];
	void *result;

	for (long i = 0; i < WORKERS; i++)
		pthread_create(&workers[i], NULL, work, (void *)(i + 1));
	for (int i = 0; i < WORKERS; i++) {
		pthread_join(workers[i], &result);
		printf("worker %d: %ld\n", i, (long)result);
	}
	printf("%ld %ld %ld\n", locked_total, atomic_load(&swapped_total),
	       own_total);
	return 7;
}
