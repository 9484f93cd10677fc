#include "base/emit.h"

#include "base/phrase.h"

json_t *emit_string(const char *text)
{
	return json_string(text) ?: json_string(phrase_utf8(text));
}

void emit_text(json_t *object, const char *key, const char *text)
{
	if (text)
		json_object_set_new(object, key, emit_string(text));
}

void emit_number(json_t *object, const char *key, uint64_t number)
{
	json_object_set_new(object, key, json_integer((json_int_t)number));
}

void emit_address(json_t *object, const char *key, uint64_t address)
{
	json_object_set_new(object, key, json_sprintf("0x%" PRIx64, address));
}

void emit_bool(json_t *object, const char *key, bool value)
{
	json_object_set_new(object, key, json_boolean(value));
}

void emit_if_true(json_t *object, const char *key, bool value)
{
	if (value)
		emit_bool(object, key, true);
}

void emit_words(json_t *object, const char *key, const struct words *words)
{
	json_t *array = emit_array(object, key);

	words_each(word, words)
		json_array_append_new(array, emit_string(word));
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, make());
	return json_object_get(object, key);
}

json_t *emit_array(json_t *object, const char *key)
{
	return member(object, key, json_array);
}

json_t *emit_object(json_t *object, const char *key)
{
	return member(object, key, json_object);
}

json_t *emit_element(json_t *object, const char *key)
{
	json_t *element = json_object();

	json_array_append_new(emit_array(object, key), element);
	return element;
}

static json_t *document(void)
{
	static json_t *json;

	if (!json)
		json = json_pack("{sis[]}", "format", EMIT_FORMAT, "runs");
	return json;
}

json_t *emit_run(const char *arch)
{
	json_t *run = emit_element(document(), "runs");

	emit_text(run, "arch", arch);
	return run;
}

void emit_print(void)
{
	message_end_line();
	json_dumpf(document(), stdout,
		   JSON_INDENT(1) | JSON_REAL_PRECISION(10));
	putchar('\n');
}
