/* Stored tables, and walks through a list of modules that each have a bias. */
#include <stdlib.h>
#include <string.h>

#include "fake_frames.h"

#define CODE_SIZE 0x200
#define ARENA_SIZE (1 << 20)
#define TABLE_ROOM 512

/* The library is linked at 0, and loaded twice: its copies share cache lines. */
#define FIRST_BIAS 0x14400
#define SECOND_BIAS (FIRST_BIAS + 2 * FWALK_CACHE_LINES)
#define LEAF 0x100

static uint8_t code[2][CODE_SIZE];
static struct fwalk_program program, library;
static uint64_t stored[2][TABLE_ROOM / 8];
static struct fwalk_module modules[2];
static struct fwalk_cache cache;
static uint64_t in_start, in_library;

static size_t store(uint64_t *room, const struct fwalk_program *subject)
{
	struct fwalk_arena arena = { malloc(ARENA_SIZE), ARENA_SIZE, 0, 0 };
	const struct fwalk_table *table;
	size_t size;

	assert_int_equal(fwalk_table_build(&table, subject, FWALK_CODE_AND_CFI,
					   &arena),
			 FWALK_OK);
	size = fwalk_table_size(table);
	assert_in_range(size, 1, TABLE_ROOM);
	memcpy(room, table, size);
	free(arena.base);
	return size;
}

static enum fwalk_error load(const struct fwalk_table **table, size_t which,
			     const struct fwalk_region *region)
{
	return fwalk_table_load(table, stored[which], TABLE_ROOM, region);
}

static uint64_t place_library(uint64_t bias)
{
	FRAMES_CODE(bias + LEAF,
		    ISA_BIG_ENDIAN ? 0x07f1 : 0x8782); /* br %r1; jr a5 */
	return frames_function(bias, bias + LEAF) - bias;
}

/* _start calls the second copy, which calls the first, which calls its leaf. */
static int set_up(void **state)
{
	static const struct fwalk_symbol symbol = { .address = 0 };

	fake_setup(state);
	in_start = frames_function(START, SECOND_BIAS);
	place_library(SECOND_BIAS);
	in_library = place_library(FIRST_BIAS);
	fake.target.memory.read(&fake, START, code[0], CODE_SIZE);
	fake.target.memory.read(&fake, FIRST_BIAS, code[1], CODE_SIZE);
	program = (struct fwalk_program){ .code = { START, code[0], CODE_SIZE },
					  .entry = START };
	library = (struct fwalk_program){ .code = { 0, code[1], CODE_SIZE },
					  .symbols = &symbol,
					  .symbol_count = 1,
					  .entry = UINT64_MAX };
	store(stored[0], &program);
	store(stored[1], &library);

	assert_int_equal(load(&fake.target.table, 0, &program.code), FWALK_OK);
	assert_int_equal(load(&modules[0].table, 1, &library.code), FWALK_OK);
	modules[0].bias = FIRST_BIAS;
	modules[0].next = &modules[1];
	modules[1] = (struct fwalk_module){ .table = modules[0].table,
					    .bias = SECOND_BIAS };
	fake.target.modules = modules;
	fake.target.cache = &cache;
	fwalk_cache_clear(&cache);

	fake.regs.pc = FIRST_BIAS + LEAF;
	fake.regs.reg[ISA_SP] = FAKE_STACK;
	fake.regs.reg[ISA_RA] = FIRST_BIAS + in_library;
	fake_store(FAKE_STACK + frames_return_slot, SECOND_BIAS + in_library);
	fake_store(FAKE_STACK + frames_size + frames_return_slot, in_start);
	return 0;
}

static void expect_whole_chain(void)
{
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, FIRST_BIAS + LEAF,
		    FIRST_BIAS + in_library, SECOND_BIAS + in_library,
		    in_start);
}

static void one_table_serves_at_two_biases(void **state)
{
	expect_whole_chain();
	expect_whole_chain();
	fake.target.cache = NULL;
	expect_whole_chain();
}

/* That a removed module is still walked shows that neither address was evicted. */
static void cache_holds_every_module_until_it_is_cleared(void **state)
{
	expect_whole_chain();
	modules[0].next = NULL;
	expect_whole_chain();
	fwalk_cache_clear(&cache);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_BAD_ADDRESS, FIRST_BIAS + LEAF,
		    FIRST_BIAS + in_library);
	modules[0].next = &modules[1];
	expect_whole_chain();
}

static void target_with_no_table_has_no_rule(void **state)
{
	fake.target.table = NULL;
	fake.target.modules = NULL;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_NO_RULE, FIRST_BIAS + LEAF);
}

static void other_code_is_refused_unless_unchecked(void **state)
{
	struct fwalk_region moved = program.code, cut = program.code;
	const struct fwalk_table *table;

	moved.address += 2;
	cut.size -= 2;
	assert_int_equal(load(&table, 0, &moved), FWALK_ERROR_OTHER_CODE);
	assert_int_equal(load(&table, 0, &cut), FWALK_ERROR_OTHER_CODE);
	code[0][CODE_SIZE - 1] ^= 1;
	assert_int_equal(load(&table, 0, &program.code),
			 FWALK_ERROR_OTHER_CODE);
	assert_null(table);
	assert_int_equal(load(&table, 0, NULL), FWALK_OK);
	assert_ptr_equal(table, stored[0]);
}

static void misaligned_or_joined_tables_are_refused(void **state)
{
	char *misaligned = (char *)stored[1] + 4;
	const struct fwalk_table *table;
	size_t size = fwalk_table_size(fake.target.table);

	memcpy(misaligned, stored[0], size);
	assert_int_equal(fwalk_table_load(&table, misaligned, size, NULL),
			 FWALK_ERROR_BAD_TABLE);
	program.next = &library;
	store(stored[0], &program);
	assert_int_equal(load(&table, 0, NULL), FWALK_ERROR_BAD_TABLE);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, fake_teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(one_table_serves_at_two_biases),
		TEST(cache_holds_every_module_until_it_is_cleared),
		TEST(target_with_no_table_has_no_rule),
		TEST(other_code_is_refused_unless_unchecked),
		TEST(misaligned_or_joined_tables_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
