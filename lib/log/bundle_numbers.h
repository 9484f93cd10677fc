/* A bundle's numbers are little-endian, and its parts start at multiples of 8. */
#ifndef BUNDLE_NUMBERS_H
#define BUNDLE_NUMBERS_H

#include "bundle.h"

static inline uint64_t get(const uint8_t *at, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | at[size];
	return value;
}

static inline void put(uint8_t *at, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		at[i] = (uint8_t)value;
}

static inline size_t padded(size_t size)
{
	return (size + 7) / 8 * 8;
}

#endif
