/* An instruction's store of whole general registers, to consecutive words. */
#ifndef STORE_H
#define STORE_H

#include <stdint.h>

struct store {
	uint8_t count; /* 0 if it stores none */
	uint8_t first; /* the register at the lowest address */
	uint8_t stride; /* from one register's number to the next one's */
	uint8_t base;
	int32_t offset; /* from `base`, as it is before the instruction */
};

#endif
