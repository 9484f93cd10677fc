/* Formats records into a buffer. It needs no C library. */
#include "log_writer.h"

#include <stdbool.h>

static const char digits[] = "0123456789abcdef";

static struct {
	log_sink *sink;
	uint64_t number;
	bool in_record;
	uint32_t crc; /* of the open record, up to buffer[summed] */
	size_t summed;
	size_t used;
	char buffer[LOG_CHUNK + 1];
} writer;

static void sum(void)
{
	writer.crc = log_crc(writer.crc, writer.buffer + writer.summed,
			     writer.used - writer.summed);
	writer.summed = writer.used;
}

void log_flush(void)
{
	if (!writer.used)
		return;
	sum();
	writer.buffer[writer.used] = '\0';
	writer.sink(writer.buffer, writer.used);
	writer.used = 0;
	writer.summed = 0;
}

static inline void put(char c)
{
	if (writer.used == LOG_CHUNK)
		log_flush();
	writer.buffer[writer.used++] = c;
}

static void put_string(const char *text)
{
	size_t used = writer.used;

	/* The cursor stays in a register unless the buffer fills up. */
	while (*text && used < LOG_CHUNK)
		writer.buffer[used++] = *text++;
	writer.used = used;
	while (*text)
		put(*text++);
}

static inline void put_digits(uint64_t value, unsigned int base, int width)
{
	char reversed[20];
	int count = 0;

	do {
		reversed[count++] = digits[value % base];
		value /= base;
	} while (value || count < width);
	while (count)
		put(reversed[--count]);
}

static void put_address(uint64_t value)
{
	put_string("0x");
	put_digits(value, 16, 1);
}

static void put_key(const char *key)
{
	put(' ');
	put_string(key);
	put('=');
}

void log_open(log_sink *sink)
{
	writer.sink = sink;
	writer.number = 0;
	writer.in_record = false;
	writer.summed = 0;
	writer.used = 0;
	/* Whatever ran before us may have left a line unfinished. */
	put('\n');
}

void log_begin(const char *type)
{
	/* A fault in the supervisor can cut a record short. */
	if (writer.in_record)
		log_end();
	writer.in_record = true;
	writer.crc = 0;
	writer.summed = writer.used;
	put_string(LOG_PREFIX);
	put_digits(writer.number++, 10, 1);
	put(' ');
	put_string(type);
}

void log_put_number(const char *key, uint64_t value)
{
	put_key(key);
	put_digits(value, 10, 1);
}

void log_put_address(const char *key, uint64_t value)
{
	put_key(key);
	put_address(value);
}

void log_put_list(const char *key, const uint64_t *values, size_t count)
{
	put_key(key);
	for (size_t i = 0; i < count; i++) {
		if (i)
			put(',');
		put_address(values[i]);
	}
}

void log_put_word(const char *key, const char *word)
{
	put_key(key);
	put_string(word);
}

void log_put_bytes(const char *key, const void *bytes, size_t size)
{
	put_key(key);
	put('"');
	for (size_t i = 0; i < size; i++) {
		uint8_t c = ((const uint8_t *)bytes)[i];

		if (c == '\n') {
			put_string("\\n");
		} else if (c < ' ' || c > '~') {
			put_string("\\x");
			put_digits(c, 16, 2);
		} else {
			if (c == '"' || c == '\\')
				put('\\');
			put((char)c);
		}
	}
	put('"');
}

void log_put_text(const char *key, const char *text)
{
	size_t size = 0;

	while (text[size])
		size++;
	log_put_bytes(key, text, size);
}

void log_put_thread(int id)
{
	if (id > 1)
		log_put_number("thread", (uint64_t)id);
}

void log_put_layout(uint64_t number)
{
	if (number)
		log_put_number("layout", number);
}

void log_put_task(uint64_t number)
{
	if (number)
		log_put_number("task", number);
}

void log_end(void)
{
	uint32_t crc;

	sum();
	crc = writer.crc;
	put_string(" *");
	put_digits(crc, 16, 8);
	put('\n');
	writer.in_record = false;
}
