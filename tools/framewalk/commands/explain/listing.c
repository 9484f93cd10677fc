#include "commands/explain/listing.h"

#include <inttypes.h>

#include "program/disassembly.h"

#define SHORTEST_INSTRUCTION 2

struct listing {
	json_t *by_pc;
};

struct key {
	char text[24];
};

static struct key key_of(uint64_t pc)
{
	struct key key;

	snprintf(key.text, sizeof(key.text), "%" PRIx64, pc);
	return key;
}

static void want(struct listing *listing, json_t *wanted, uint64_t pc)
{
	json_t *object = json_pack("{so}", "pc", result_address(pc));

	json_object_set(listing->by_pc, key_of(pc).text, object);
	json_array_append_new(wanted, object);
}

static void want_function(struct listing *listing, json_t *wanted,
			  const struct symbols *symbols, uint64_t pc)
{
	struct place place = symbols_place(symbols, pc, false);

	if (!place.function) {
		want(listing, wanted, pc);
		return;
	}
	for (pc -= place.offset;
	     symbols_place(symbols, pc, false).function == place.function;
	     pc += SHORTEST_INSTRUCTION)
		want(listing, wanted, pc);
}

/* Lists what lies in the same file as the first-th step: task, or vDSO. */
static void list_file(struct listing *listing,
		      const struct recording *recording,
		      const struct symbols *symbols, size_t first)
{
	const struct program *file =
		symbols_file_place(symbols, recording->step[first].pc).file;
	json_t *wanted = json_array();

	for (size_t i = first; i < recording->step_count; i++) {
		uint64_t pc = recording->step[i].pc;

		if (!json_object_get(listing->by_pc, key_of(pc).text) &&
		    symbols_file_place(symbols, pc).file == file)
			want_function(listing, wanted, symbols, pc);
	}
	if (file)
		annotate_instructions(wanted, file);
	json_decref(wanted);
}

struct listing *listing_make(const struct recording *recording,
			     struct symbols *symbols)
{
	struct listing *listing = resize(NULL, 1, sizeof(*listing));

	listing->by_pc = json_object();
	for (size_t i = 0; i < recording->step_count; i++)
		if (!json_object_get(listing->by_pc,
				     key_of(recording->step[i].pc).text))
			list_file(listing, recording, symbols, i);
	return listing;
}

const char *listing_instruction(const struct listing *listing, uint64_t pc)
{
	return result_string(json_object_get(listing->by_pc, key_of(pc).text),
			     "instruction");
}
