/*
 * The events of a recording, which the firmware writes and the host reads. Each
 * is a tag byte and then numbers: see docs/reference/recording.md.
 */
#ifndef RECORDING_FORMAT_H
#define RECORDING_FORMAT_H

#include <stddef.h>
#include <stdint.h>

/* An operand marked "+" is signed, and is added to an earlier value. */
enum event_tag {
	EVENT_REGISTER = 0x00, /* plus its number: +value */
	EVENT_STEP = 0x20, /* plus its position: +pc */
	EVENT_UNJUDGED_STEP = 0x2f, /* +pc */
	EVENT_SKIP, /* steps */
	EVENT_RETURN, /* entries */
	EVENT_CALL, /* +return address, from the last step's pc */
	EVENT_WRITE, /* +address, size, bytes */
	EVENT_FLAGS, /* those of struct fwalk_regs */
	EVENT_HOME, /* layout */
	EVENT_THREAD, /* id, stack low, stack high */
	EVENT_MAPPINGS, /* the list starts anew */
	EVENT_MAPPING, /* low, high, readable, file, offset */
	EVENT_EMPTY, /* low, high */
	EVENT_MOVE, /* low, high, to */
	EVENT_MODULES, /* layout, text low and high, outermost low and high */
	EVENT_MODULE, /* file, bias, code low and high */
	EVENT_START, /* stack low and high, vDSO low and high, limit, vlenb */
	EVENT_WALK_EXACT, /* stop */
	EVENT_WALK, /* stop, count, entries */
	EVENT_WALK_CRASHED, /* hung, pc, address, size, cause */
};

/* Each task numbers its files. These have no `file` record. */
enum {
	EVENT_NO_FILE,
	EVENT_PROGRAM_FILE,
	EVENT_VDSO_FILE,
	EVENT_FIRST_FILE,
};

#define EVENT_PAGE 4096
#define EVENT_NUMBER_SIZE 10 /* at most */

/* LEB128: seven bits to a byte, the lowest first. Returns the end. */
static inline uint8_t *event_put_number(uint8_t *at, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*at++ = (uint8_t)(number | 0x80);
	*at++ = (uint8_t)number;
	return at;
}

/* The differences 0, -1, 1, -2 become the numbers 0, 1, 2, 3, and back. */
static inline uint64_t event_fold(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t event_unfold(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

/* In the log, events are in base 64, without padding. */
#define EVENT_DIGITS \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

#endif
