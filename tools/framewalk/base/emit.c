#include "base/emit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

json_t *result_text(const char *text)
{
	json_t *string = json_string(text);
	char *copy;

	if (string)
		return string;
	copy = text_format("%s", text);
	for (char *at = copy; *at; at++)
		if (*at & 0x80)
			*at = '?';
	string = json_string(copy);
	free(copy);
	return string;
}

json_t *result_address(uint64_t address)
{
	return json_sprintf("0x%" PRIx64, address);
}

const uint64_t *result_read_list(const struct log_record *record,
				 const char *key, size_t *count)
{
	static uint64_t *values;
	static size_t capacity;

	*count = log_list(record, key, values, capacity);
	if (*count > capacity) {
		capacity = 2 * *count;
		values = resize(values, capacity, sizeof(*values));
		log_list(record, key, values, capacity);
	}
	return values;
}

static json_t *convert_list(const struct log_record *record, const char *key)
{
	json_t *array = json_array();
	size_t count;
	const uint64_t *values = result_read_list(record, key, &count);

	for (size_t i = 0; i < count; i++)
		json_array_append_new(array, result_address(values[i]));
	return array;
}

static json_t *convert(const struct log_record *record, const char *key,
		       char mark)
{
	const char *text = log_text(record, key);
	char *end;
	uint64_t number = strtoull(text, &end, 0);

	if (mark == '[')
		return convert_list(record, key);
	if (mark == '@')
		return result_address(number);
	if (mark == '?')
		return json_boolean(number);
	if (mark == '$' || *end)
		return result_text(text);
	return json_integer((json_int_t)number);
}

void result_copy(json_t *object, const struct log_record *record,
		 const char *keys)
{
	while (*keys) {
		size_t length = strcspn(keys, " $@[?");
		char key[32];

		snprintf(key, sizeof(key), "%.*s", (int)length, keys);
		keys += length;
		if (log_find(record, key))
			json_object_set_new(object, key,
					    convert(record, key, *keys));
		keys += strspn(keys, " $@[?");
	}
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, make());
	return json_object_get(object, key);
}

json_t *result_array(json_t *object, const char *key)
{
	return member(object, key, json_array);
}

json_t *result_object(json_t *object, const char *key)
{
	return member(object, key, json_object);
}

json_t *result_append(json_t *object, const char *key)
{
	json_array_append_new(result_array(object, key), json_object());
	return result_last(object, key);
}

json_t *result_last(const json_t *object, const char *key)
{
	const json_t *array = json_object_get(object, key);

	return json_array_get(array, json_array_size(array) - 1);
}

void result_set_number(json_t *object, const char *key, uint64_t number)
{
	json_object_set_new(object, key, json_integer((json_int_t)number));
}

uint64_t result_number(const json_t *object, const char *key)
{
	return (uint64_t)json_integer_value(json_object_get(object, key));
}

const char *result_string(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

uint64_t result_to_address(const json_t *value)
{
	const char *text = json_string_value(value);

	return text ? strtoull(text, NULL, 16) : 0;
}

void result_sort(json_t *array, int (*compare)(const void *, const void *))
{
	size_t count = json_array_size(array);
	json_t **elements = resize(NULL, count, sizeof(json_t *));

	for (size_t i = 0; i < count; i++)
		elements[i] = json_incref(json_array_get(array, i));
	qsort(elements, count, sizeof(json_t *), compare);
	for (size_t i = 0; i < count; i++)
		json_array_set_new(array, i, elements[i]);
	free(elements);
}

void result_print_json(json_t *runs)
{
	json_t *all =
		json_pack("{siso}", "format", RESULT_FORMAT, "runs", runs);

	message_end_line();
	json_dumpf(all, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
	putchar('\n');
	json_decref(all);
}

void result_write_chain(FILE *stream, const struct log_record *record,
			const char *key)
{
	size_t count;
	const uint64_t *values = result_read_list(record, key, &count);

	fputc('[', stream);
	for (size_t i = 0; i < count; i++)
		fprintf(stream, "%s\"0x%" PRIx64 "\"", i ? ", " : "",
			values[i]);
	fputc(']', stream);
}
