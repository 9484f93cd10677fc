/*
 * Results are gathered as JSON, which --json prints as it is and the reports
 * read. An address is a string of hexadecimal digits after "0x".
 */
#ifndef RESULT_H
#define RESULT_H

#include <jansson.h>

#include "log_reader.h"

#define RESULT_FORMAT 1

/* A string, with '?' for any bytes that are not UTF-8. */
json_t *result_text(const char *text);
json_t *result_address(uint64_t address);

/*
 * Copies the record's fields that `keys` names, between spaces. A key may end
 * in a mark for its type: "name$" text, "pc@" address, "chain[" list of
 * addresses, "valid?" boolean; otherwise it is a number, or text if it does not
 * look like one. A field that is absent stays so.
 */
void result_copy(json_t *object, const struct log_record *record,
		 const char *keys);

/* A list of the record's, of any length. It is good until the next call. */
const uint64_t *result_read_list(const struct log_record *record,
				 const char *key, size_t *count);

/* The array or object under `key`, which is made if need be. */
json_t *result_array(json_t *object, const char *key);
json_t *result_object(json_t *object, const char *key);

/* Adds an empty object to the array under `key`, and returns it. */
json_t *result_append(json_t *object, const char *key);

/* The last element of the array under `key`, or NULL. */
json_t *result_last(const json_t *object, const char *key);

void result_set_number(json_t *object, const char *key, uint64_t number);

/* 0 or "" if absent. */
uint64_t result_number(const json_t *object, const char *key);
const char *result_string(const json_t *object, const char *key);
uint64_t result_to_address(const json_t *value);

/* `compare` is given pointers to two `json_t *`. */
void result_sort(json_t *array, int (*compare)(const void *, const void *));

/* Prints {"format": 1, "runs": runs}. */
void result_print_json(json_t *runs);

/* Writes a list of the record's as a JSON array, faster than jansson would. */
void result_write_chain(FILE *stream, const struct log_record *record,
			const char *key);

#endif
