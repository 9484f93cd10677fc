#include "commands/explain/target.h"

#include <ctype.h>

#include "commands/explain/search.h"
#include "explain_format.h"
#include "session/modules.h"

void search_add_address(struct search *search, uint64_t address)
{
	struct target *target = &search->target;
	char *text = text_format("%" PRIu64, address);
	char *key = text_format("%" PRIu32, object_key(search->object));

	for (size_t i = 0; i < target->addresses.count; i++)
		if (text_equal(target->addresses.word[i], text) &&
		    text_equal(target->keys.word[i], key))
			return;
	words_add(&target->addresses, text);
	words_add(&target->keys, key);
}

bool search_parse_number(const char *text, uint64_t *value)
{
	char *end;

	*value = strtoull(text, &end, text_starts(text, "0x") ? 16 : 10);
	return isdigit((unsigned char)*text) && !*end && *value <= UINT32_MAX;
}

/* A function's name may have "::" in it. */
static void search_in(struct search *search, const char *place,
		      struct object *object)
{
	const char *colon = strrchr(place, ':');

	search->object = object_read(object);
	if (colon && (colon == place || colon[-1] != ':'))
		search_find_line(search, place);
	else
		search_find_symbol(search, place);
}

/* Whether the place was found, or is known to have left no code. */
static bool is_settled(const struct search *search)
{
	return search->target.addresses.count || search->is_refused ||
	       search->is_defined || search->callers.count || search->file.file;
}

struct target target_find(const char *place, const struct run *run)
{
	struct search search = { .program = run->program,
				 .symbols = run->symbols };
	module_list libraries = { 0 };

	search_in(&search, place, run->symbols->program->object);
	if (!is_settled(&search)) {
		struct search in_vdso = search;

		/* The vDSO's names are no hint for a program that has none. */
		in_vdso.known = (struct words){ 0 };
		search_in(&in_vdso, place, symbols_vdso(run->isa)->object);
		if (is_settled(&in_vdso))
			return in_vdso.target;
		libraries = modules_find_libraries(run);
	}
	search.has_libraries = libraries.count;
	array_each(library, &libraries)
		search_in(&search, place, (*library)->object);
	if (search.target.addresses.count > EXPLAIN_MAX_PLACES)
		return (struct target){
			.reason = text_format(
				"%s has code in %zu places, and the limit is %d; use SYMBOL+OFFSET, or -O0",
				place, search.target.addresses.count,
				EXPLAIN_MAX_PLACES)
		};
	return search.target;
}
