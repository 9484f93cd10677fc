/* Steps in the vDSO. On s390x they pass through a frame with a zero backchain. */
#include <time.h>

#include "../shape.h"

static KEPT int f(void)
{
	struct timespec now;
	int status = clock_gettime(CLOCK_MONOTONIC, &now);

	BARRIER();
	return status;
}

int main(void)
{
	int status = f();

	BARRIER();
	return status;
}
