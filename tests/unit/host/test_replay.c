/* Finding, choosing and mending the records of a captured log. */
#include "support.h"

#include <unistd.h>

#include "base/cleanup.h"
#include "machine/replay/replay.h"

#define END "end result=exited steps=9"

/* Records stand between '|'. One that starts with '-' is lost; with '!', damaged. */
static const char *log_of(const char *records)
{
	char *rest = text_format("%s", records);
	struct words lines = { 0 };

	for (uint64_t number = 0; rest; number++) {
		const char *record = strsep(&rest, "|");
		char *line = support_line(number, record + (*record == '!'));

		if (*record == '!')
			strchr(line, '*')[-2] ^= 1;
		if (*record != '-')
			words_add(&lines, line);
	}
	return words_join(&lines, "");
}

static struct boot pick(const char *capture, uint64_t wanted)
{
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	assert_int_equal(write(ends[1], capture, strlen(capture)),
			 strlen(capture));
	close(ends[1]);
	return boots_pick(ends[0], "LOG", wanted);
}

static bool take(void *context, const struct log_record *record)
{
	struct words words = { 0 };

	words_add(&words, text_format("%s", record->type));
	for (size_t i = 0; i < record->count; i++)
		words_add_setting(&words, record->field[i].key,
				  record->field[i].value);
	words_add(context, words_join(&words, " "));
	return true;
}

/* The records that a command is given, between '|'. */
static const char *mended(const char *capture, uint64_t left_out)
{
	struct boot boot = pick(capture, 0);
	struct facts facts = facts_gather(&boot);
	struct words records = { 0 };
	struct machine_job job = { .take = take, .context = &records };

	assert_int_equal(mend_deliver(&boot, &facts, &job), left_out);
	return words_join(&records, "|");
}

static void test_finds_records_among_a_terminals_noise(void **state)
{
	char *first = support_line(0, "log format=1"),
	     *last = support_line(1, END);

	assert_string_equal(
		mended(text_format(
			       "OpenSBI\r\n[0.1] \033[1m%.8s\033[0m%s%s%.20s\r\n%s$ ",
			       first, first + 8, first, last, last + 20),
		       0),
		"log format=1|" END);
}

static void test_counts_damaged_and_missing_lines(void **state)
{
	struct boot boot =
		pick(log_of("log format=1|!progress steps=1|-|-|" END), 0);

	assert_int_equal(boot.records, 2);
	assert_int_equal(boot.damaged, 1);
	assert_int_equal(boot.missing, 2);
	assert_true(boot.ended);
}

static void test_prefers_the_last_boot_that_ended(void **state)
{
	const char *three = text_format("%s%s%s", log_of("log format=1|" END),
					log_of("-|read|" END),
					log_of("log format=1|read"));

	assert_int_equal(pick(three, 0).boots, 3);
	assert_int_equal(pick(three, 0).number, 2);
	assert_false(pick(three, 3).ended);
	ASSERT_REFUSED(pick(three, 4),
		       "there is no --boot 4: LOG holds 3 boots");
	ASSERT_REFUSED(
		pick(log_of("!log format=1"), 0),
		"LOG holds no framewalk log: every line that looks like a record is damaged");
}

static void test_a_walk_is_not_given_to_an_earlier_step(void **state)
{
	assert_string_equal(
		mended(log_of("step n=0|walk walker=a|-|walk walker=b|step n=2|walk walker=c"),
		       1),
		"step n=0|walk walker=a|step n=2|walk walker=c");
}

static void test_a_site_stays_if_it_names_the_last_walker(void **state)
{
	assert_string_equal(
		mended(log_of("verify|walker name=a|-|site walker=a|-|site walker=b"),
		       1),
		"verify|walker name=a|site walker=a");
}

static void test_a_lost_summary_is_made_again(void **state)
{
	assert_string_equal(
		mended(log_of("-|walker name=a exact=5 wrong=2|position walker=a name=body exact=7|" END),
		       0),
		"walker name=a exact=5 wrong=2|position walker=a name=body exact=7|verify task=0 steps=9 unjudged=2 body=7|" END);
	assert_string_equal(
		mended(log_of("log mode=record arguments=\"period=1 period=7 skid-policy=mixed\"|-|" END),
		       0),
		"log mode=record arguments=period=1 period=7 skid-policy=mixed|record period=7 policy=mixed|" END);
}

static void test_no_summary_is_made_for_a_run_that_failed(void **state)
{
	assert_string_equal(
		mended(log_of("log mode=trace|error kind=usage|" END), 0),
		"log mode=trace|error kind=usage|" END);
}

static void test_explain_keeps_only_the_steps_before_a_loss(void **state)
{
	assert_string_equal(
		mended(log_of("state n=0|words|state n=1|-|trail|state n=2|explain"),
		       3),
		"state n=0|words|explain");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_finds_records_among_a_terminals_noise),
		cmocka_unit_test(test_counts_damaged_and_missing_lines),
		cmocka_unit_test(test_prefers_the_last_boot_that_ended),
		cmocka_unit_test(test_a_walk_is_not_given_to_an_earlier_step),
		cmocka_unit_test(test_a_site_stays_if_it_names_the_last_walker),
		cmocka_unit_test(test_a_lost_summary_is_made_again),
		cmocka_unit_test(test_no_summary_is_made_for_a_run_that_failed),
		cmocka_unit_test(
			test_explain_keeps_only_the_steps_before_a_loss),
	};

	cleanup_start();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
