/* Bounds-checked reads of a program's bytes, in the ISA's byte order. */
#ifndef FWALK_REGION_H
#define FWALK_REGION_H

#include "fwalk.h"
#include "isa.h"

static inline bool region_holds(const struct fwalk_region *region,
				uint64_t address, uint64_t size)
{
	uint64_t offset = address - region->address;

	return offset <= region->size && size <= region->size - offset;
}

static inline uint64_t bytes_number(const uint8_t *bytes, unsigned int size)
{
	uint64_t number = 0;

	for (unsigned int i = 0; i < size; i++)
		number = number << 8 | bytes[ISA_BIG_ENDIAN ? i : size - 1 - i];
	return number;
}

/* The caller has checked the address with region_holds(). */
static inline const uint8_t *region_at(const struct fwalk_region *region,
				       uint64_t address)
{
	return (const uint8_t *)region->bytes + (address - region->address);
}

static inline bool region_read(const struct fwalk_region *region,
			       uint64_t address, unsigned int size,
			       uint64_t *number)
{
	if (!region_holds(region, address, size))
		return false;
	*number = bytes_number(region_at(region, address), size);
	return true;
}

/* Instructions are read by the halfword, so this one is worth unrolling. */
static inline uint32_t bytes_halfword(const uint8_t *bytes)
{
	return (uint32_t)bytes[!ISA_BIG_ENDIAN] << 8 | bytes[ISA_BIG_ENDIAN];
}

static inline int64_t sign_extend(uint64_t number, unsigned int bits)
{
	return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

/* The low `size` bytes of `number`, extended to 64 bits. */
static inline uint64_t widen(uint64_t number, unsigned int size, bool is_signed)
{
	unsigned int spare = 64 - 8 * size;

	return is_signed ? (uint64_t)sign_extend(number, 8 * size) :
			   number << spare >> spare;
}

#endif
