/* From bringup's TAP to JSON. */
#include "support.h"

#include "commands/bringup/bringup.h"

#define BEGIN "# framewalk bringup on s390x\n"

static struct bringup_reader read_all(const char *lines)
{
	struct bringup_reader reader = { 0 };

	for (char *rest = text_format("%s", lines); rest;)
		bringup_read_line(&reader, strsep(&rest, "\n"));
	return reader;
}

static void test_each_kind_of_result(void **state)
{
	struct bringup_reader reader = read_all(
		"ok 1 - boot loader\n" BEGIN "# QEMU\n1..4\n"
		"ok 1 - cpu1 a\n#   note: skid in instructions: 0=5 1-3=2\n"
		"not ok 2 - b\n#   expected: 1\n#   seen: 2\n"
		"ok 3 - c # SKIP no PMU\nnot ok 4 - d # TODO QEMU 7\n# done: 1 passed");
	json_t *json = json_object();

	bringup_emit(json, &reader);
	assert_true(reader.ended);
	assert_string_equal(
		support_json_text(json),
		"{'passed': 1, 'failed': 1, 'skipped': 1, 'known': 1, 'platform': ['QEMU'], 'checks': ["
		"{'name': 'a', 'cpu': 1, 'result': 'passed', 'note': 'skid in instructions: 0=5 1-3=2', "
		"'skid': [{'from': 0, 'to': 0, 'count': 5}, {'from': 1, 'to': 3, 'count': 2}]}, "
		"{'name': 'b', 'result': 'failed', 'expected': '1', 'seen': '2'}, "
		"{'name': 'c', 'reason': 'no PMU', 'result': 'skipped'}, "
		"{'name': 'd', 'erratum': 'QEMU 7', 'result': 'known'}], 'planned': 4}");
}

static void test_a_run_that_stops_says_where(void **state)
{
	struct bringup_reader reader = read_all(BEGIN "1..2\n# timer/late");

	assert_int_equal(bringup_read_line(&reader, "sbi_trap_error"),
			 BRINGUP_FOREIGN);
	assert_string_equal(reader.place, "timer/late");
	assert_false(reader.ended);
	assert_string_equal(read_all("Bail out! no memory").bailed,
			    "no memory");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_each_kind_of_result),
		cmocka_unit_test(test_a_run_that_stops_says_where),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
