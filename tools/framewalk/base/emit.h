/*
 * Writing JSON. Results are kept in structs, and become JSON only as they are
 * printed. An address is a string of hexadecimal digits after "0x".
 */
#pragma once

#include <jansson.h>

#include "base/array.h"

/* The version of what --json prints. */
#define EMIT_FORMAT 1

/* A JSON string, mended as by phrase_utf8(). */
json_t *emit_string(const char *text);

/* Each sets a key. One that is set again keeps its place among the others. */
void emit_text(json_t *object, const char *key,
	       const char *text); /* unless NULL */
void emit_number(json_t *object, const char *key, uint64_t number);
void emit_address(json_t *object, const char *key, uint64_t address);
void emit_bool(json_t *object, const char *key, bool value);
void emit_if_true(json_t *object, const char *key, bool value);
void emit_words(json_t *object, const char *key, const struct words *words);

/* The array or object under `key`, which is made if need be. */
json_t *emit_array(json_t *object, const char *key);
json_t *emit_object(json_t *object, const char *key);

/* Adds an empty object to the array under `key`, and returns it. */
json_t *emit_element(json_t *object, const char *key);

/* Adds an object for one ISA's results to what emit_print() will print. */
json_t *emit_run(const char *arch);

/* Prints {"format": 1, "runs": [...]}. */
void emit_print(void);
