#include "base/fields.h"

#include "base/phrase.h"

bool fields_has(const void *object, size_t offset)
{
	const struct presence *present = object;

	return present->bits[offset / 8] >> offset % 8 & 1;
}

static void mark(void *object, const struct field *field, bool is_given)
{
	struct presence *present = object;

	present->bits[field->offset / 8] |=
		(uint8_t)(is_given << field->offset % 8);
}

static void *member_of(const void *object, const struct field *field)
{
	return (char *)object + field->offset;
}

struct numbers fields_list(const struct log_record *record, const char *key)
{
	const struct log_field *field = log_find(record, key);
	/* Each number but the last takes a digit and a comma, at least. */
	size_t most = field ? field->size / 2 + 1 : 0;
	uint64_t *item = resize(NULL, most, sizeof(*item));
	size_t count = log_list(record, key, item, most);

	return (struct numbers){ item, count < most ? count : most };
}

void fields_read(void *object, const struct field *field,
		 const struct log_record *record)
{
	for (; field->key; field++) {
		void *member = member_of(object, field);
		const char *key = field->key;

		mark(object, field, log_find(record, key));
		if (field->kind == FIELD_STRUCT)
			fields_read(member, field->inner, record);
		else if (field->kind == FIELD_ADDRESSES)
			*(struct numbers *)member = fields_list(record, key);
		else if (field->kind == FIELD_TEXT ||
			 field->kind == FIELD_RANGE)
			*(const char **)member =
				phrase_utf8(log_text(record, key));
		else if (field->kind == FIELD_BOOL)
			*(bool *)member = log_number(record, key);
		else
			*(uint64_t *)member = log_number(record, key);
	}
}

static void emit_range(json_t *json, const char *key, const char *text)
{
	char *end;
	uint64_t number = strtoull(text, &end, 0);

	if (*end)
		emit_text(json, key, text);
	else
		emit_number(json, key, number);
}

static void emit_addresses(json_t *json, const char *key,
			   const struct numbers *addresses)
{
	json_t *array = emit_array(json, key);

	array_each(address, addresses)
		json_array_append_new(array,
				      json_sprintf("0x%" PRIx64, *address));
}

void fields_emit(json_t *json, const void *object, const struct field *field)
{
	for (; field->key; field++) {
		const void *member = member_of(object, field);
		const char *key = field->key;

		if (field->kind == FIELD_STRUCT)
			fields_emit(json, member, field->inner);
		else if (!fields_has(object, field->offset))
			continue;
		else if (field->kind == FIELD_ADDRESSES)
			emit_addresses(json, key, member);
		else if (field->kind == FIELD_TEXT)
			emit_text(json, key, *(const char *const *)member);
		else if (field->kind == FIELD_RANGE)
			emit_range(json, key, *(const char *const *)member);
		else if (field->kind == FIELD_BOOL)
			emit_bool(json, key, *(const bool *)member);
		else if (field->kind == FIELD_ADDRESS)
			emit_address(json, key, fields_number(object, field));
		else
			emit_number(json, key, fields_number(object, field));
	}
}

void fields_load(void *object, const struct field *field, const json_t *json)
{
	for (; field->key; field++) {
		const json_t *value = json_object_get(json, field->key);
		const char *text = json_string_value(value) ?: "";
		void *member = member_of(object, field);

		mark(object, field, value);
		if (field->kind == FIELD_STRUCT)
			fields_load(member, field->inner, json);
		else if (field->kind == FIELD_TEXT)
			*(const char **)member = phrase_utf8(text);
		else if (field->kind == FIELD_ADDRESS)
			*(uint64_t *)member = strtoull(text, NULL, 16);
		else if (field->kind == FIELD_NUMBER)
			*(uint64_t *)member =
				(uint64_t)json_integer_value(value);
	}
}

uint64_t fields_number(const void *object, const struct field *field)
{
	return *(const uint64_t *)member_of(object, field);
}

void fields_add(void *total, const void *part, const struct field *field)
{
	for (; field->key; field++) {
		mark(total, field, fields_has(part, field->offset));
		*(uint64_t *)member_of(total, field) +=
			fields_number(part, field);
	}
}
