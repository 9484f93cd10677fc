/* What both ends know of explain's records: see docs/reference/log.md. */
#ifndef EXPLAIN_FORMAT_H
#define EXPLAIN_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#define EXPLAIN_MAX_PLACES 64 /* addresses in at= */
#define EXPLAIN_MAX_READS 1024 /* of one walk */

/* The `frames` of a `state` record hold these numbers for each frame. */
enum explain_frame_field {
	EXPLAIN_FRAME_PC,
	EXPLAIN_FRAME_KIND,
	EXPLAIN_FRAME_ENTRY_SP,
	EXPLAIN_FRAME_OWNER, /* what its words have as their owner; 0 if none */
	EXPLAIN_FRAME_LOWEST_SP,
	EXPLAIN_FRAME_FP, /* the last that it pointed into its frame, or 0 */
	EXPLAIN_FRAME_FIELDS
};

enum explain_frame_kind {
	EXPLAIN_CALL,
	EXPLAIN_MILLICODE,
	EXPLAIN_SIGNAL,
};

/* Its `words` hold these for each word that has changed. */
enum explain_word_field {
	EXPLAIN_WORD_ADDRESS,
	EXPLAIN_WORD_VALUE,
	EXPLAIN_WORD_OWNER, /* the call that wrote it; 0 if none did */
	EXPLAIN_WORD_WRITER, /* an address in the function that wrote it */
	EXPLAIN_WORD_FLAGS,
	EXPLAIN_WORD_FIELDS
};

/* Bit n: byte n was written since the word last became part of a frame. */
#define EXPLAIN_WRITTEN 0xffu
/* The register that it holds, for the next two flags. riscv64's f0 is 32. */
#define EXPLAIN_REGISTER(flags) ((unsigned int)(flags) >> 8 & 0x3f)
#define EXPLAIN_OF_REGISTER(reg) ((uint32_t)(reg) << 8)
#define EXPLAIN_SAVED 0x4000u /* a callee-saved register */
#define EXPLAIN_HOMED 0x8000u /* an argument register, as it arrived */
#define EXPLAIN_RESTORED 0x10000u /* it was loaded back into its register */
#define EXPLAIN_BACKCHAIN 0x20000u
#define EXPLAIN_OUTGOING 0x40000u /* placed as a stack argument would be */
#define EXPLAIN_FETCHED 0x80000u /* a callee read it as a stack argument */
#define EXPLAIN_UNREADABLE 0x100000u
#define EXPLAIN_OVERWRITTEN 0x200000u /* while its owner still needed it */
#define EXPLAIN_PRIVATE 0x400000u /* in its writer's own part of the stack */

/* The `reads` of a `trail` record hold these for each read. */
enum explain_read_field {
	EXPLAIN_READ_WHERE, /* an address, or a register's number */
	EXPLAIN_READ_SIZE, /* in bytes, with the two flags below */
	EXPLAIN_READ_VALUE,
	EXPLAIN_READ_FIELDS
};

#define EXPLAIN_READ_REGISTER 0x100u
#define EXPLAIN_READ_FAILED 0x200u
#define EXPLAIN_READ_BYTES 0xffu

/* The bytes that are logged at each end of a frame, and below sp. */
#define EXPLAIN_FRAME_END UINT64_C(2048)
#define EXPLAIN_BELOW_SP UINT64_C(64)

#define EXPLAIN_LARGEST_FRAME (UINT64_C(64) << 20)

/* Whether [low, high) can be a frame, and not the gap between two stacks. */
static inline bool explain_is_extent(uint64_t low, uint64_t high)
{
	return low <= high && high - low <= EXPLAIN_LARGEST_FRAME;
}

#endif
