/* `corrected` with stored flow maps: a caller in one module, its leaf in another. */
#include <stdlib.h>
#include <string.h>

#include "fake_code.h"
#include "fake_task.h"
#include "skid/map.h"

#define ARENA_SIZE (1u << 20)

/* Both are linked at one address, and run elsewhere. */
#define LINKED 0x1000u
#define CALLER (LINKED + UINT64_C(0x5500000000))
#define LEAF (LINKED + UINT64_C(0x7f00002000))
#define OUTER 0x1234u

#define LEAF_RETURN (LEAF + FAKE_LEAF_SIZE - 2)
#define FIRST_CALL (CALLER + fake_first_call)
#define AFTER_FIRST (FIRST_CALL + 2)
#define AFTER_SECOND (FIRST_CALL + 4)

static struct fwalk_module caller, leaf;
static struct fwalk_sampler sampler;
static struct fwalk_sample sample;

/* The late chain. In the leaf, the link register shows which call is running. */
static enum fwalk_stop walk(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	chain->count = 0;
	fwalk_chain_add(chain, regs->pc);
	if (regs->pc >= LEAF)
		fwalk_chain_add(chain, regs->reg[ISA_RA]);
	fwalk_chain_add(chain, OUTER);
	return FWALK_STOP_END;
}

/* The table's bytes, in an allocation that ends where they do. */
static struct fwalk_table *store(const uint8_t *code, size_t size,
				 bool with_map)
{
	const struct fwalk_symbol symbol = { LINKED, (uint32_t)size,
					     FWALK_SYMBOL_FUNCTION };
	const struct fwalk_program program = { .code = { LINKED, code, size },
					       .symbols = &symbol,
					       .symbol_count = 1 };
	struct fwalk_arena arena = { .base = malloc(ARENA_SIZE),
				     .size = ARENA_SIZE };
	static uint8_t filler;
	const struct fwalk_table *table;
	void *copy;

	/* No byte of the result may depend on what the arena held. */
	memset(arena.base, ++filler, ARENA_SIZE);
	assert_int_equal(fwalk_table_build(&table, &program, FWALK_CODE_AND_CFI,
					   &arena),
			 FWALK_OK);
	if (with_map)
		assert_int_equal(fwalk_table_add_flow_map(table, &program,
							  &arena),
				 FWALK_OK);
	size = fwalk_table_size(table);
	copy = memcpy(malloc(size), table, size);
	free(arena.base);
	assert_int_equal(fwalk_table_load(&table, copy, size, &program.code),
			 FWALK_OK);
	return copy;
}

static void load(struct fwalk_module *module, const uint8_t *code, size_t size,
		 uint64_t address)
{
	*module = (struct fwalk_module){ .table = store(code, size, true),
					 .bias = address - LINKED };
	assert_int_equal(fwalk_flow_map_load(&module->flow_map, module->table),
			 FWALK_OK);
}

static int setup(void **state)
{
	static uint64_t entries[4];

	fake_setup(state);
	load(&caller, fake_caller, fake_caller_size, CALLER);
	load(&leaf, fake_leaf, FAKE_LEAF_SIZE, LEAF);
	caller.next = &leaf;
	fake.target.modules = &caller;
	fake.regs.reg[FAKE_POINTER] = LEAF;
	sample = (struct fwalk_sample){ .chain = { entries, 4, 0 } };
	sampler = (struct fwalk_sampler){
		.walk = walk,
		.target = &fake.target,
		.scratch = malloc(fwalk_skid_scratch_size(4)),
	};
	return 0;
}

static int teardown(void **state)
{
	free((void *)caller.table);
	free((void *)leaf.table);
	free(sampler.scratch);
	return fake_teardown(state);
}

static void interrupt(uint64_t latched, uint32_t bound, uint64_t pc,
		      uint64_t link)
{
	const struct fwalk_latch latch = { latched, true, bound };

	fake.regs.pc = pc;
	fake.regs.reg[ISA_RA] = link;
	fwalk_skid_corrected(&sampler, &latch, &fake.regs, &sample);
	assert_int_equal(sample.address, latched);
}

#define EXPECT(is_claimed, ...)                                                \
	do {                                                                   \
		const uint64_t chain[] = { __VA_ARGS__ };                      \
                                                                               \
		assert_int_equal(sample.claimed, is_claimed);                  \
		assert_int_equal(sample.chain.count, sizeof(chain) / 8);       \
		assert_memory_equal(sample.chain.entry, chain, sizeof(chain)); \
	} while (0)

static void a_call_into_another_module_is_undone(void **state)
{
	interrupt(FIRST_CALL, 3, LEAF + 4, AFTER_FIRST);
	EXPECT(true, FIRST_CALL, OUTER);
}

static void a_return_from_another_module_is_undone(void **state)
{
	interrupt(LEAF_RETURN, 2, AFTER_SECOND + 2, AFTER_SECOND);
	EXPECT(true, LEAF_RETURN, AFTER_SECOND, OUTER);
}

static void a_return_and_then_a_call(void **state)
{
	interrupt(LEAF_RETURN, 3, LEAF + 2, AFTER_SECOND);
	EXPECT(true, LEAF_RETURN, AFTER_FIRST, OUTER);
}

/* The pointer shows that a second call takes 8 instructions, its own included. */
static void evidence_decides_between_two_calls(void **state)
{
	interrupt(LEAF_RETURN, 8, AFTER_SECOND, AFTER_SECOND);
	EXPECT(true, LEAF_RETURN, AFTER_SECOND, OUTER);
	interrupt(LEAF_RETURN, 9, AFTER_SECOND, AFTER_SECOND);
	EXPECT(false, LEAF_RETURN, AFTER_FIRST, OUTER);
}

/* They have the same blocks, but not the same frames. */
static void one_map_may_serve_two_modules(void **state)
{
	struct fwalk_module twin = leaf;

	twin.bias += 0x1000;
	leaf.next = &twin;
	interrupt(LEAF + 0x1000, 1, LEAF + 2, AFTER_FIRST);
	assert_false(sample.claimed);
	interrupt(LEAF + 0x1000, 1, LEAF + 0x1002, AFTER_FIRST);
	EXPECT(true, LEAF + 0x1000, AFTER_FIRST, OUTER);
}

/* The caller may have called that module, and that one the leaf. */
static void a_module_without_a_map_leaves_a_doubt(void **state)
{
	const struct fwalk_module unknown = { .table = leaf.table };

	leaf.next = &unknown;
	interrupt(LEAF_RETURN, 2, AFTER_SECOND + 2, AFTER_SECOND);
	EXPECT(false, LEAF_RETURN, AFTER_SECOND, OUTER);
	leaf.flow_map = NULL;
	interrupt(LEAF, 1, LEAF + 2, AFTER_FIRST);
	EXPECT(false, LEAF, AFTER_FIRST, OUTER);
}

static void past_the_budget_the_chain_is_the_interrupts(void **state)
{
	sampler.budget = 1;
	interrupt(LEAF_RETURN, 2, AFTER_SECOND + 2, AFTER_SECOND);
	assert_true(sample.over_budget && sample.exact_address);
	EXPECT(false, AFTER_SECOND + 2, OUTER);
	/* A window with no call or return in it needs no search. */
	interrupt(LEAF + 2, 4, LEAF + 10, AFTER_FIRST);
	assert_false(sample.over_budget);
	EXPECT(true, LEAF + 2, AFTER_FIRST, OUTER);
}

static void a_map_is_optional_and_repeats(void **state)
{
	struct fwalk_table *plain = store(fake_leaf, FAKE_LEAF_SIZE, false);
	struct fwalk_table *again = store(fake_leaf, FAKE_LEAF_SIZE, true);
	const struct fwalk_flow_map *map = leaf.flow_map;

	assert_int_equal(fwalk_flow_map_load(&map, plain),
			 FWALK_ERROR_NO_FLOW_MAP);
	assert_null(map);
	assert_memory_equal(again, leaf.table, fwalk_table_size(leaf.table));
	((struct fwalk_flow_map *)table_at(again, STORED(plain->size)))
		->version++;
	assert_int_equal(fwalk_flow_map_load(&map, again),
			 FWALK_ERROR_OTHER_VERSION);
	free(plain);
	free(again);
}

static void the_scratch_space_is_as_published(void **state)
{
	assert_true(fwalk_skid_scratch_size(127) < 34 * 1024);
}

/* Each bit of the map in turn: the sanitizers judge what is not refused. */
static void damage_is_refused_or_harmless(void **state)
{
	uint8_t *bytes = (uint8_t *)caller.flow_map;
	size_t bits = 8 * (size_t)STORED(caller.flow_map->size), refused = 0;

	for (size_t bit = 0; bit < bits; bit++) {
		bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
		if (fwalk_flow_map_load(&caller.flow_map, caller.table)) {
			refused++;
		} else {
			interrupt(LEAF_RETURN, FWALK_MAX_SKID, AFTER_SECOND + 2,
				  AFTER_SECOND);
			interrupt(CALLER, FWALK_MAX_SKID, LEAF, AFTER_SECOND);
		}
		bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
	}
	assert_in_range(refused, bits / 4, bits - 1);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_call_into_another_module_is_undone),
		TEST(a_return_from_another_module_is_undone),
		TEST(a_return_and_then_a_call),
		TEST(evidence_decides_between_two_calls),
		TEST(one_map_may_serve_two_modules),
		TEST(a_module_without_a_map_leaves_a_doubt),
		TEST(past_the_budget_the_chain_is_the_interrupts),
		TEST(a_map_is_optional_and_repeats),
		TEST(the_scratch_space_is_as_published),
		TEST(damage_is_refused_or_harmless),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
