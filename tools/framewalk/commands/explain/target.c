#include "commands/explain/target.h"

#include <ctype.h>

#include "commands/explain/search.h"
#include "explain_format.h"
#include "session/rehearsal.h"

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

/* MODULE+OFFSET, as reports show code that has no name. */
static bool search_offset(struct search *search, const char *place,
			  const struct loaded_module *module)
{
	const char *plus = strrchr(place, '+');
	uint64_t offset, address;

	if (!plus || !module->object->is_dynamic ||
	    !text_equal(text_until(place, plus), module->name) ||
	    !search_parse_number(plus + 1, &offset))
		return false;
	search->object = module->object;
	address = offset + module->bias;
	search->is_refused = address < module->start || address >= module->end;
	search->target.reason =
		search->is_refused ? text_format("%s is outside the code of %s",
						 place, module->name) :
				     ", or is not the start of an instruction";
	if (!search->is_refused)
		search_add_address(search, offset);
	return true;
}

/* A function's name may have "::" in it. */
static void search_in(struct search *search, const char *place,
		      const struct loaded_module *module)
{
	const char *colon = strrchr(place, ':');

	search->object = object_read(module->object);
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

	search_in(&search, place, run->symbols->program);
	if (!is_settled(&search) &&
	    !search_offset(&search, place, run->symbols->program)) {
		struct search in_vdso = search;

		/* The vDSO's names are no hint for a program that has none. */
		in_vdso.known = (struct words){ 0 };
		search_in(&in_vdso, place, symbols_vdso(run->isa));
		if (is_settled(&in_vdso))
			return in_vdso.target;
		libraries = rehearsal_libraries(run);
	}
	search.has_libraries = libraries.count;
	array_each(library, &libraries)
		if (search_offset(&search, place, *library))
			return search.target;
	array_each(library, &libraries)
		search_in(&search, place, *library);
	if (search.target.addresses.count > EXPLAIN_MAX_PLACES)
		return (struct target){
			.reason = text_format(
				"%s has code in %zu places, and the limit is %d; use SYMBOL+OFFSET, or -O0",
				place, search.target.addresses.count,
				EXPLAIN_MAX_PLACES)
		};
	return search.target;
}
