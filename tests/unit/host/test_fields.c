/* From a record to a struct, to JSON, and back. */
#include "support.h"

#include "base/verdicts.h"

struct thing {
	struct presence present;
	const char *name, *skid;
	uint64_t count, pc;
	bool valid;
	struct numbers chain;
	struct verdict_counts verdicts;
};

static const struct field thing_fields[] = {
	FIELD(thing, name),
	RANGE_FIELD(thing, skid),
	FIELD(thing, count),
	ADDRESS_FIELD(thing, pc),
	FIELD(thing, valid),
	FIELD(thing, chain),
	STRUCT_FIELD(thing, verdicts, verdict_counts),
	{ 0 },
};

static struct thing read_thing(const char *text)
{
	struct thing thing = { 0 };

	fields_read(&thing, thing_fields, support_record(text));
	return thing;
}

static json_t *json_of(struct thing thing)
{
	json_t *json = json_object();

	fields_emit(json, &thing, thing_fields);
	return json;
}

static void test_keys_follow_the_table(void **state)
{
	struct thing thing = read_thing(
		"thing wrong=2 chain=1,0x20,3 valid=1 pc=16 count=0x10 skid=0-4 name=\"a b\" unknown=1");

	assert_string_equal(
		support_json_text(json_of(thing)),
		"{'name': 'a b', 'skid': '0-4', 'count': 16, 'pc': '0x10', 'valid': true, 'chain': ['0x1', '0x20', '0x3'], 'wrong': 2}");
}

static void test_absent_is_not_zero(void **state)
{
	struct thing thing = read_thing("thing count=0 skid=4 chain=");

	assert_true(HAS(&thing, count));
	assert_false(HAS(&thing, pc));
	assert_string_equal(thing.name, "");
	assert_string_equal(support_json_text(json_of(thing)),
			    "{'skid': 4, 'count': 0, 'chain': []}");
}

static void test_json_is_read_back(void **state)
{
	json_t *json = json_of(
		read_thing("thing name=f pc=0xffffffffffffffff exact=3"));
	struct thing thing = { 0 };

	fields_load(&thing, thing_fields, json);
	assert_int_equal(thing.pc, UINT64_MAX);
	assert_true(json_equal(json_of(thing), json));
}

static void test_a_sum_has_the_fields_of_any_part(void **state)
{
	struct thing a = read_thing("thing exact=1 wrong=2 silent=2");
	struct thing b = read_thing("thing exact=4 crashed=1");

	fields_add(&a.verdicts, &b.verdicts, verdict_counts_fields);
	assert_string_equal(
		support_json_text(json_of(a)),
		"{'exact': 5, 'wrong': 2, 'crashed': 1, 'silent': 2}");
	assert_int_equal(verdicts_failed(&a.verdicts), 3);
	assert_int_equal(verdicts_judged(&a.verdicts), 8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_keys_follow_the_table),
		cmocka_unit_test(test_absent_is_not_zero),
		cmocka_unit_test(test_json_is_read_back),
		cmocka_unit_test(test_a_sum_has_the_fields_of_any_part),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
