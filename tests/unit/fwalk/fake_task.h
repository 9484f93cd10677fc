/*
 * A pretend task for the walkers' unit tests: registers, a stack, and a little
 * memory elsewhere, all in the byte order of the ISA under test.
 */
#ifndef FAKE_TASK_H
#define FAKE_TASK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "fwalk.h"
#include "isa.h"

/* The window. It has an allocation of its own, so ASan sees any overrun. */
#define FAKE_STACK 0x70000u
#define FAKE_STACK_END 0x72000u

/* Addresses below this are readable through the callback, page 0 included. */
#define FAKE_MEMORY_END 0x30000u
#define FAKE_HEAP 0x20000u

#define FAKE_UNMAPPED 0x50000u
#define FAKE_SUPERVISOR 0xffffffc000200000u

struct fake_task {
	struct fwalk_target target;
	struct fwalk_regs regs;
	size_t capacity; /* of the chains that fake_check() asks for */
};

extern struct fake_task fake;

/* Zeroes the memory and the registers. These are cmocka fixtures. */
int fake_setup(void **state);
int fake_teardown(void **state);

#define FAKE_TEST(test) \
	cmocka_unit_test_setup_teardown(test, fake_setup, fake_teardown)

/* Stores the low `size` bytes of `value`, at any alignment. */
void fake_store_sized(uint64_t address, uint64_t value, size_t size);
void fake_store(uint64_t address, uint64_t word);

/* Walks, and fails the test unless the stop and the whole chain are these. */
void fake_check(fwalk_walker *walk, enum fwalk_stop stop,
		const uint64_t *expected, size_t count);

#define FAKE_EXPECT(walk, stop, ...)                              \
	fake_check(walk, stop, (const uint64_t[]){ __VA_ARGS__ }, \
		   sizeof((const uint64_t[]){ __VA_ARGS__ }) /    \
			   sizeof(uint64_t))

/* fwalk_linux_2024_each() must give this chain, and stop wherever it is told. */
void fake_check_consumer(const uint64_t *expected, size_t count);

#endif
