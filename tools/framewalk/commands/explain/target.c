#include "commands/explain/target.h"

#include <ctype.h>

#include "commands/explain/search.h"
#include "explain_format.h"

void search_add_address(struct search *search, uint64_t address)
{
	words_add_once(&search->target.addresses,
		       text_format("%" PRIu64, address));
}

bool search_parse_number(const char *text, uint64_t *value)
{
	char *end;

	*value = strtoull(text, &end, text_starts(text, "0x") ? 16 : 10);
	return isdigit((unsigned char)*text) && !*end && *value <= UINT32_MAX;
}

struct target target_find(const char *place, const struct program *program,
			  struct symbols *symbols)
{
	struct search search = { .program = program, .symbols = symbols };

	if (strchr(place, ':'))
		search_find_line(&search, place);
	else
		search_find_symbol(&search, place);
	if (search.target.addresses.count > EXPLAIN_MAX_PLACES)
		return (struct target){
			.reason = text_format(
				"%s has code in %zu places, and the limit is %d; use SYMBOL+OFFSET, or -O0",
				place, search.target.addresses.count,
				EXPLAIN_MAX_PLACES)
		};
	return search.target;
}
