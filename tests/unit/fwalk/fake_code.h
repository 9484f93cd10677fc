/* Two functions in the machine code of the ISA under test, for the skid policy. */
#ifndef FAKE_CODE_H
#define FAKE_CODE_H

#include <stddef.h>
#include <stdint.h>

/* A preserved register, which holds the address that the caller calls. */
#define FAKE_POINTER 9

/* Makes its frame, calls twice, adds twice, and returns. */
extern const uint8_t fake_caller[];
extern const size_t fake_caller_size;
/* Where its first call is. From there on, four instructions take 2 bytes each. */
extern const size_t fake_first_call;

/* Six additions and a return, of 2 bytes each. */
#define FAKE_LEAF_SIZE 14
extern const uint8_t fake_leaf[FAKE_LEAF_SIZE];

#endif
