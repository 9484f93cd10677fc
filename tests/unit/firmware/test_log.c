/* The log's writer against its reader. */
#include "support.h"

#include <stdlib.h>

#include "lib/base/report.h"
#include "lib/log/log_reader.h"
#include "lib/log/log_writer.h"

static struct log_reader reader;
static struct log_record record;

static void write_header(uint64_t format)
{
	reader = (struct log_reader){ 0 };
	log_begin("log");
	log_put_number("format", format);
	log_end();
}

/* Reads the line at `*text`, and moves on to the next. */
static enum log_status read_next(char **text)
{
	char *line = *text;

	*text = strchr(line, '\n') + 1;
	return log_read_line(&reader, line, (size_t)(*text - line), &record);
}

/* Reads the header, and returns what follows. */
static char *read_header(void)
{
	char *text = support_log();

	assert_int_equal(read_next(&text), LOG_OTHER);
	assert_int_equal(read_next(&text), LOG_RECORD);
	return text;
}

static void checksum_is_zlibs(void **state)
{
	assert_int_equal(log_crc(log_crc(0, "1234", 4), "56789", 5),
			 0xcbf43926);
}

static void every_kind_of_value_comes_back(void **state)
{
	uint64_t list[3] = { 0 };
	uint8_t bytes[5000]; /* more than a chunk */
	char *text;

	for (size_t i = 0; i < sizeof(bytes); i++)
		bytes[i] = (uint8_t)i;
	write_header(LOG_FORMAT);
	log_begin("end");
	log_put_number("most", UINT64_MAX);
	log_put_address("pc", 0x10150);
	log_put_list("none", NULL, 0);
	log_put_list("chain", LIST(0, UINT64_MAX, 7, 8));
	log_put_bytes("data", bytes, sizeof(bytes));
	log_put_word("word", "linux-2024");
	log_end();

	text = read_header();
	assert_false(reader.ended);
	assert_int_equal(read_next(&text), LOG_RECORD);
	assert_true(reader.ended);
	assert_int_equal(log_number(&record, "most"), UINT64_MAX);
	assert_int_equal(log_number(&record, "pc"), 0x10150);
	assert_int_equal(log_list(&record, "none", list, 3), 0);
	assert_int_equal(log_list(&record, "chain", list, 3), 4);
	assert_memory_equal(list, ((uint64_t[]){ 0, UINT64_MAX, 7 }),
			    sizeof(list));
	assert_int_equal(log_find(&record, "data")->size, sizeof(bytes));
	assert_memory_equal(log_text(&record, "data"), bytes, sizeof(bytes));
	assert_string_equal(log_text(&record, "word"), "linux-2024");
	assert_null(log_find(&record, "absent"));
}

static void messages_are_formatted(void **state)
{
	char *text;

	write_header(LOG_FORMAT);
	report_notice("%s: %lu at 0x%lx, %lu", "a \"b\"", UINT64_MAX, 0xbeefUL,
		      0UL);
	text = read_header();
	assert_int_equal(read_next(&text), LOG_RECORD);
	assert_string_equal(log_text(&record, "text"),
			    "a \"b\": 18446744073709551615 at 0xbeef, 0");
}

static void no_damaged_or_cut_line_is_accepted(void **state)
{
	const char *good;
	size_t size;

	write_header(LOG_FORMAT);
	report_notice("hello");
	good = read_header();
	size = strlen(good) - 1;
	for (size_t at = 1; at < size; at++) {
		char *changed = support_copy(good, size);
		char *cut = support_copy(good, at);

		changed[at] ^= 1;
		assert_int_not_equal(log_read_line(&reader, changed, size,
						   &record),
				     LOG_RECORD);
		assert_int_not_equal(log_read_line(&reader, cut, at, &record),
				     LOG_RECORD);
		free(changed);
		free(cut);
	}
}

static void a_serial_console_may_add_a_carriage_return(void **state)
{
	char *line;

	write_header(LOG_FORMAT);
	report_notice("hello");
	line = read_header();
	memcpy(strchr(line, '\n'), "\r\n", 3);
	assert_int_equal(read_next(&line), LOG_RECORD);
}

static void a_lost_record_is_noticed(void **state)
{
	char *text;

	write_header(LOG_FORMAT);
	report_notice("lost");
	report_notice("kept");
	text = strchr(read_header(), '\n') + 1;
	assert_int_equal(read_next(&text), LOG_OUT_OF_ORDER);
}

static void a_later_format_is_refused(void **state)
{
	char *text;

	write_header(LOG_FORMAT + 1);
	text = support_log() + 1;
	assert_int_equal(read_next(&text), LOG_UNKNOWN_FORMAT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(checksum_is_zlibs),
		TEST(every_kind_of_value_comes_back),
		TEST(messages_are_formatted),
		TEST(no_damaged_or_cut_line_is_accepted),
		TEST(a_serial_console_may_add_a_carriage_return),
		TEST(a_lost_record_is_noticed),
		TEST(a_later_format_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
