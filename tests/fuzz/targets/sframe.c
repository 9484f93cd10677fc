/* The input is a .sframe section. If it loads, lookups and walks must keep in it. */
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	exercise_sframe(data, size);
	return 0;
}
