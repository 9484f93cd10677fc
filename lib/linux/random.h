/* A task's random bytes. They are the same in every run, so never secret. */
#ifndef RANDOM_H
#define RANDOM_H

#include "lib/base/bytes.h"

/* `position` is how many bytes the task has had. */
static inline void random_fill(uint64_t *position, uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)mix_bits(++*position);
}

#endif
