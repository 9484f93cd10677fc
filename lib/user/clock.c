/* Clocks. newlib's timespec and timeval have the same layout as Linux's. */
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#include "call.h"

enum linux_clock {
	LINUX_CLOCK_REALTIME,
	LINUX_CLOCK_MONOTONIC,
	LINUX_CLOCK_PROCESS_CPUTIME_ID,
};

typedef int clock_reader(int clock, struct timespec *time);

static int ask_kernel(int clock, struct timespec *time)
{
	return (int)user_call(USER_CLOCK_GETTIME, clock, (long)time, 0);
}

/* The vDSO is looked up at the first call, not at the task's start. */
static int read_clock(struct _reent *reent, enum linux_clock clock,
		      struct timespec *time)
{
	static clock_reader *reader;

	if (!reader)
		reader = (clock_reader *)__vdso_find(USER_VDSO_CLOCK);
	if (!reader)
		reader = ask_kernel;
	return (int)user_result(reent, reader((int)clock, time));
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
	switch (clock_id) {
	case CLOCK_REALTIME:
		return read_clock(_REENT, LINUX_CLOCK_REALTIME, tp);
	case CLOCK_MONOTONIC:
		return read_clock(_REENT, LINUX_CLOCK_MONOTONIC, tp);
	case CLOCK_PROCESS_CPUTIME_ID:
	case CLOCK_THREAD_CPUTIME_ID:
		return read_clock(_REENT, LINUX_CLOCK_PROCESS_CPUTIME_ID, tp);
	default:
		return user_fail(_REENT, EINVAL);
	}
}

int _gettimeofday_r(struct _reent *reent, struct timeval *time, void *zone)
{
	return (int)user_result(reent, user_call(USER_GETTIMEOFDAY, (long)time,
						 (long)zone, 0));
}

clock_t _times_r(struct _reent *reent, struct tms *times)
{
	struct timespec now = { 0 };

	if (read_clock(reent, LINUX_CLOCK_PROCESS_CPUTIME_ID, &now))
		return (clock_t)-1;
	*times = (struct tms){
		.tms_utime =
			(clock_t)(now.tv_sec * CLOCKS_PER_SEC +
				  now.tv_nsec / (1000000000 / CLOCKS_PER_SEC)),
	};
	return times->tms_utime;
}
