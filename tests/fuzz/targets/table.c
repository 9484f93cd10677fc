/* The input is a stored table. If it loads, walks from it must keep in bounds. */
#include "exercise.h"

#define STATES 16

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct exercise exercise = { .seed = size, .states = STATES };

	exercise_stored(&exercise, data, size);
	return 0;
}
