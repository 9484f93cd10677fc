/*
 * The locks that libgcc's unwinder takes on Debian 13, with glibc's types. A
 * task has one thread, so a lock is always free, and a wait could never end.
 */
#include <stdlib.h>

int pthread_once(int *done, void (*function)(void));
int pthread_mutex_lock(void *mutex);
int pthread_mutex_unlock(void *mutex)
	__attribute__((alias("pthread_mutex_lock")));
int pthread_cond_broadcast(void *condition)
	__attribute__((alias("pthread_mutex_lock")));
int pthread_cond_wait(void *condition, void *mutex);

int pthread_once(int *done, void (*function)(void))
{
	if (!*done) {
		*done = 1;
		function();
	}
	return 0;
}

int pthread_mutex_lock(void *mutex)
{
	(void)mutex;
	return 0;
}

int pthread_cond_wait(void *condition, void *mutex)
{
	(void)condition;
	(void)mutex;
	abort();
}
