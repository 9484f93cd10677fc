/*
 * The input is a log as a terminal program saved it. A fuzzer cannot guess
 * checksums, so each line that is found gets the right one before it is parsed.
 */
#include "fuzz.h"

#include "machine/replay/capture.h"
#include "log_reader.h"

#define LIST_ROOM 4

static void check_record(const struct log_record *record, const char *line,
			 size_t size)
{
	REQUIRE(fuzz_inside(record->type, strlen(record->type) + 1, line,
			    size));
	REQUIRE(record->count <= LOG_MAX_FIELDS);
	for (size_t i = 0; i < record->count; i++) {
		const struct log_field *field = &record->field[i];
		uint64_t list[LIST_ROOM];

		REQUIRE(fuzz_inside(field->value, field->size + 1, line, size));
		REQUIRE(!field->value[field->size]);
		REQUIRE(log_find(record, field->key) <= field);
		if (log_list(record, field->key, list, LIST_ROOM))
			REQUIRE(list[0] == log_number(record, field->key));
	}
}

/* Parses `size` bytes, followed by their trailer. */
static void parse_signed(const char *text, size_t size)
{
	char *line = fuzz_allocate(size + LOG_TRAILER_SIZE);
	char trailer[LOG_TRAILER_SIZE + 1];
	struct log_reader reader = { 0 };
	struct log_record record;
	enum log_status status;

	snprintf(trailer, sizeof(trailer), " *%08x", log_crc(0, text, size));
	memcpy(line, text, size);
	memcpy(line + size, trailer, LOG_TRAILER_SIZE);
	status = log_read_line(&reader, line, size + LOG_TRAILER_SIZE, &record);
	if (status != LOG_OTHER && status != LOG_DAMAGED)
		check_record(&record, line, size + LOG_TRAILER_SIZE);
	free(line);
}

static void take(void *context, char *text, size_t size, bool whole)
{
	uint32_t *digest = context;

	REQUIRE(strlen(text) == size);
	REQUIRE(!whole || log_is_whole(text, size));
	*digest = log_crc(*digest, text, size + 1);
	parse_signed(text, whole ? size - LOG_TRAILER_SIZE : size);
}

/* A checksum of all that is found, when the input is cut in two at `cut`. */
static uint32_t scan(const char *bytes, size_t size, size_t cut)
{
	uint32_t digest = 0;
	struct capture capture = { .take = take, .context = &digest };

	capture_feed(&capture, bytes, cut);
	capture_feed(&capture, bytes + cut, size - cut);
	capture_end(&capture);
	return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *bytes = (const char *)data;
	char *line = fuzz_copy(data, size);
	struct log_record record;

	REQUIRE(scan(bytes, size, 0) == scan(bytes, size, size / 2));
	/* A live run's lines reach the reader as they are. */
	log_parse_line(line, size, &record);
	parse_signed(bytes, size);
	free(line);
	return 0;
}
