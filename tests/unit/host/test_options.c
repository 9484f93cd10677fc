/* Parsing command lines, by the real commands' tables. */
#include "support.h"

#include "command_table.h"
#include "commands/record/record.h"
#include "commands/verify/verify.h"

static void *parse(const char *line)
{
	struct words words = support_words(line);
	struct common_options *options = options_new(
		command_table, command_find(command_table, words.word[0]));

	options_parse(options, words.word + 1);
	return options;
}

static void assert_words(const struct words *words, const char *joined)
{
	assert_string_equal(words_join(words, "|"), joined);
}

static void test_own_and_shared_options_reach_their_members(void **state)
{
	const struct record_options *record = parse(
		"record --period 050 a.c -Os --timeout=1.5 b.c --kernel --seed 7 --cflags '-DX=\"a b\" -g' --json -- --period x");

	assert_string_equal(record->period, "50");
	assert_string_equal(record->seed, "7");
	assert_true(record->kernel);
	assert_null(record->skid);
	assert_string_equal(record->session.compile.optimization, "s");
	assert_words(&record->session.compile.cflags, "-DX=a b|-g");
	assert_true(record->session.machine.timeout == 1.5);
	assert_true(record->session.common.json);
	assert_words(&record->session.common.operands, "a.c|b.c");
	assert_words(&record->session.common.task_arguments, "--period|x");
}

static void test_lists_and_walker_files(void **state)
{
	const struct verify_options *verify = parse(
		"verify --walker frame,exact --walker a,b.c --walker frame --only f,g --only h");

	assert_words(&verify->session.walkers.names, "frame|exact");
	assert_words(&verify->session.walkers.files, "a,b.c");
	assert_words(&verify->only, "f|g|h");
}

static void test_the_last_value_wins(void **state)
{
	const struct record_options *record =
		parse("record a.c --skid 1 --skid 04-8");

	assert_string_equal(record->skid, "4-8");
	assert_string_equal(options_given(&record->session.common, "--skid"),
			    "04-8");
	assert_null(options_given(&record->session.common, "--period"));
}

static void test_a_wrapped_command_is_left_unparsed(void **state)
{
	const struct common_options *image =
		parse("image --json verify --tap a.c -- x");

	assert_true(image->json);
	assert_words(&image->operands, "verify|--tap|a.c|--|x");
}

static void test_decode_takes_and_checks_the_options_of_reports(void **state)
{
	assert_string_equal(
		options_given(parse("decode log --sites 2"), "--sites"), "2");
	ASSERT_REFUSED(parse("decode log --sites x"),
		       "--sites takes a whole number from 0 to 65536, not 'x'");
	ASSERT_REFUSED(
		parse("decode log --only f"),
		"decode does not take --only; see `framewalk decode --help`");
}

static void test_each_mistake_has_its_message(void **state)
{
	static const char *const cases[][2] = {
		{ "run a.c --timout=3",
		  "unknown option --timout=3; see `framewalk run --help`. Did you mean --timeout?" },
		{ "run a.c -DX",
		  "unknown option -DX; compiler flags go in --cflags" },
		{ "run a.c --json=1", "--json takes no value" },
		{ "run a.c --cpu", "--cpu needs a value: NAME" },
		{ "run a.c --cpu=", "--cpu takes a name, not ''" },
		{ "run a.c --max-stack -1",
		  "--max-stack takes a whole number from 1 to 4096, not '-1'" },
		{ "run a.c --max-stack 18446744073709551617",
		  "--max-stack takes a whole number from 1 to 4096, not '18446744073709551617'" },
		{ "run a.c --timeout nan",
		  "--timeout takes a positive number of seconds, not 'nan'" },
		{ "run a.c --arch s390",
		  "--arch takes one of riscv64, s390x, not 's390'. Did you mean s390x?" },
		{ "run a.c --cflags '\"'",
		  "--cflags has an unclosed quote: \"" },
		{ "record a.c --skid 8-4",
		  "--skid takes N or A-B, from 0 to 128 and with A <= B, not '8-4'" },
		{ "run", "run needs a program; see `framewalk run --help`" },
		{ "bench a.c", "bench takes no program, not 'a.c'" },
		{ "build a.c -- x", "build takes no arguments after --" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		ASSERT_REFUSED(parse(cases[i][0]), cases[i][1]);
}

static void test_every_table_is_sound(void **state)
{
	for (size_t i = 0; command_table[i]; i++) {
		const struct command *command = command_table[i];
		struct common_options *options =
			options_new(command_table, command);

		assert_non_null(options_find(options, "--help"));
		array_each(spec, &options->specs) {
			assert_ptr_equal(options_find(options, spec->name),
					 spec);
			assert_true(spec->for_report ||
				    spec->member < command->options_size);
			assert_int_equal(!spec->value_name,
					 spec->parse == option_flag);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			test_own_and_shared_options_reach_their_members),
		cmocka_unit_test(test_lists_and_walker_files),
		cmocka_unit_test(test_the_last_value_wins),
		cmocka_unit_test(test_a_wrapped_command_is_left_unparsed),
		cmocka_unit_test(
			test_decode_takes_and_checks_the_options_of_reports),
		cmocka_unit_test(test_each_mistake_has_its_message),
		cmocka_unit_test(test_every_table_is_sound),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
