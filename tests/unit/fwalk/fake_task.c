#include "fake_task.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct fake_task fake;

static uint8_t *stack;
static uint8_t *elsewhere;

static uint8_t *locate(uint64_t address, size_t size)
{
	if (address <= FAKE_MEMORY_END - size)
		return elsewhere + address;
	if (address >= FAKE_STACK && address <= FAKE_STACK_END - size)
		return stack + (address - FAKE_STACK);
	return NULL;
}

static bool read_bytes(void *context, uint64_t address, void *buffer,
		       size_t size)
{
	const uint8_t *bytes = locate(address, size);

	assert_ptr_equal(context, &fake);
	if (bytes)
		memcpy(buffer, bytes, size);
	return bytes != NULL;
}

int fake_setup(void **state)
{
	(void)state;
	stack = calloc(1, FAKE_STACK_END - FAKE_STACK);
	elsewhere = calloc(1, FAKE_MEMORY_END);
	fake = (struct fake_task){
		.target.memory = { FAKE_STACK, FAKE_STACK_END, stack,
				   read_bytes, &fake },
		.capacity = 127,
	};
	return stack && elsewhere ? 0 : -1;
}

int fake_teardown(void **state)
{
	(void)state;
	free(stack);
	free(elsewhere);
	return 0;
}

void fake_store_sized(uint64_t address, uint64_t value, size_t size)
{
	uint8_t *bytes = locate(address, size);

	assert_non_null(bytes);
	for (size_t i = 0; bytes && i < size; i++, value >>= 8)
		bytes[ISA_BIG_ENDIAN ? size - 1 - i : i] = (uint8_t)value;
}

void fake_store(uint64_t address, uint64_t word)
{
	fake_store_sized(address, word, sizeof(word));
}

static void print_chain(const char *title, enum fwalk_stop stop,
			const uint64_t *entry, size_t count)
{
	print_error("%-9s", title);
	for (size_t i = 0; i < count; i++)
		print_error(" %#" PRIx64, entry[i]);
	print_error(" (%s)\n", fwalk_stop_name(stop));
}

void fake_check(fwalk_walker *walk, enum fwalk_stop stop,
		const uint64_t *expected, size_t count)
{
	/* The chain ends where its allocation does, and starts out dirty. */
	uint64_t *room = calloc(fake.capacity + 1, sizeof(*room));
	struct fwalk_chain chain = { room + 1, fake.capacity, 99 };
	enum fwalk_stop actual = walk(&fake.target, &fake.regs, &chain);
	bool same = actual == stop && chain.count == count;

	for (size_t i = 0; same && i < count; i++)
		same = chain.entry[i] == expected[i];
	if (!same) {
		print_chain("expected", stop, expected, count);
		print_chain("walked", actual, chain.entry, chain.count);
	}
	free(room);
	assert_true(same);
}

struct appetite {
	const uint64_t *expected;
	size_t wanted;
	size_t given;
};

static bool consume(void *context, uint64_t address)
{
	struct appetite *appetite = context;

	assert_true(appetite->given < appetite->wanted);
	assert_int_equal(address, appetite->expected[appetite->given]);
	return ++appetite->given < appetite->wanted;
}

void fake_check_consumer(const uint64_t *expected, size_t count)
{
	for (size_t wanted = 1; wanted <= count; wanted++) {
		struct appetite appetite = { expected, wanted, 0 };

		fwalk_linux_2024_each(&fake.target, &fake.regs, consume,
				      &appetite);
		assert_int_equal(appetite.given, wanted);
	}
}
