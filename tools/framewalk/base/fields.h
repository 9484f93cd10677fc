/*
 * Filling a struct from a log record, and writing it as JSON. A table lists the
 * members, whose names are also the keys in the log and in the JSON:
 *
 *	struct crash {
 *		struct presence present;
 *		uint64_t count, pc;
 *	};
 *	const struct field crash_fields[] = {
 *		FIELD(crash, count), ADDRESS_FIELD(crash, pc), { 0 },
 *	};
 *
 * A field that the record lacks becomes 0 or "", and is left out of the JSON.
 */
#pragma once

#include "base/emit.h"
#include "log_reader.h"

/* The struct's first member: a bit for each offset whose field was given. */
struct presence {
	uint8_t bits[64];
};

#define HAS(object, member) \
	fields_has(object, offsetof(typeof(*(object)), member))
bool fields_has(const void *object, size_t offset);

struct field {
	const char *key; /* NULL ends the table */
	size_t offset;
	enum {
		FIELD_NUMBER,
		FIELD_ADDRESS,
		FIELD_BOOL,
		FIELD_TEXT,
		FIELD_RANGE, /* the text "N" or "A-B"; in JSON, N is a number */
		FIELD_ADDRESSES,
		FIELD_STRUCT, /* its fields count as the outer struct's */
	} kind;
	const struct field *inner;
};

/* clang-format off */
/* An offset that `struct presence` has no bit for does not compile. */
#define FIELD_OFFSET(at) \
	((at) * sizeof(char[(at) < 8 * sizeof(struct presence) ? 1 : -1]))
/* After the member come the types that it may have, as for _Generic. */
#define FIELD_OF(tag, member, inner, ...)				\
	{ #member, FIELD_OFFSET(offsetof(struct tag, member)),		\
	  _Generic(((struct tag *)0)->member, __VA_ARGS__), inner }
#define FIELD(tag, member)						\
	FIELD_OF(tag, member, NULL, uint64_t: FIELD_NUMBER, bool: FIELD_BOOL, \
		 const char *: FIELD_TEXT, struct numbers: FIELD_ADDRESSES)
#define ADDRESS_FIELD(tag, member) \
	FIELD_OF(tag, member, NULL, uint64_t: FIELD_ADDRESS)
#define RANGE_FIELD(tag, member) \
	FIELD_OF(tag, member, NULL, const char *: FIELD_RANGE)
#define STRUCT_FIELD(tag, member, inner) \
	FIELD_OF(tag, member, inner##_fields, struct inner: FIELD_STRUCT)
/* clang-format on */

void fields_read(void *object, const struct field *fields,
		 const struct log_record *record);
void fields_emit(json_t *json, const void *object, const struct field *fields);

/* Reads back the numbers, addresses and texts that fields_emit() wrote. */
void fields_load(void *object, const struct field *fields, const json_t *json);

/* For a table of numbers: one of them, and adding one struct to another. */
uint64_t fields_number(const void *object, const struct field *field);
void fields_add(void *total, const void *part, const struct field *fields);

/* A record's list, of any length. The caller frees its items. */
struct numbers fields_list(const struct log_record *record, const char *key);
