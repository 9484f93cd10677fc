/* Reading the task's words, whatever the byte order of the machine we run on. */
#ifndef FWALK_MEMORY_H
#define FWALK_MEMORY_H

#include "fwalk.h"
#include "isa.h"

typedef uint64_t __attribute__((may_alias)) memory_word;

#define MEMORY_IS_NATIVE \
	((__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) == ISA_BIG_ENDIAN)

static inline uint64_t memory_native(uint64_t word)
{
	return MEMORY_IS_NATIVE ? word : __builtin_bswap64(word);
}

/* Added to an address in the window, this gives the place to read it. */
static inline uintptr_t memory_bias(const struct fwalk_memory *memory)
{
	return (uintptr_t)memory->window - memory->low;
}

static inline bool memory_in_window(const struct fwalk_memory *memory,
				    uint64_t address)
{
	return address >= memory->low && address < memory->high;
}

/* The caller has checked that `place` is aligned and inside the window. */
static inline uint64_t memory_load(uintptr_t place)
{
	return memory_native(*(const memory_word *)place);
}

/* Reads the word at any address, from the window if it is there. */
static inline bool memory_read(const struct fwalk_memory *memory,
			       uint64_t address, uint64_t *word)
{
	uint64_t raw;

	if (address % 8 == 0 && memory_in_window(memory, address)) {
		*word = memory_load(address + memory_bias(memory));
		return true;
	}
	if (!memory->read ||
	    !memory->read(memory->context, address, &raw, sizeof(raw)))
		return false;
	*word = memory_native(raw);
	return true;
}

#endif
