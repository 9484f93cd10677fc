/* For LD_PRELOAD: a libdw whose third walk fails as FAILURE says, or every one from then. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

static int recurse(volatile char *above)
{
	volatile char room[4096] = { *above };

	return *above ? recurse(room) + *room : 0;
}

int dwfl_getthread_frames(Dwfl *dwfl, pid_t thread,
			  int (*take)(Dwfl_Frame *, void *), void *context)
{
	typeof(dwfl_getthread_frames) *real = dlsym(RTLD_NEXT, __func__);
	const char *failure = getenv("FAILURE");
	static int walks;

	if (++walks == 3) {
		if (!strcmp(failure, "overflow"))
			recurse((char[]){ 1 });
		if (!strcmp(failure, "abort"))
			abort();
		while (!strcmp(failure, "hang"))
			__asm__ volatile("" : : : "memory");
	}
	if (walks >= 3 && !strcmp(failure, "always"))
		*(volatile char *)failure = *(volatile char *)getenv("ABSENT");
	return real(dwfl, thread, take, context);
}
