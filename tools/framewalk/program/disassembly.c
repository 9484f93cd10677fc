#include "program/disassembly.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"

#define LONGEST_INSTRUCTION 6

/* Starting objdump costs about as much as this many bytes of its work. */
#define WORTHWHILE_GAP 8192

void annotate_place(json_t *object, struct symbols *symbols, uint64_t address,
		    bool is_return)
{
	struct place place = symbols_place(symbols, address, is_return);
	struct source_line source = symbols_line(symbols, address, is_return);

	if (place.function) {
		json_object_set_new(object, "function",
				    result_text(place.function));
		json_object_set_new(object, "offset",
				    json_integer((json_int_t)place.offset));
	}
	if (source.file) {
		json_object_set_new(object, "file", result_text(source.file));
		json_object_set_new(object, "line", json_integer(source.line));
	}
}

bool annotate_is_return(const json_t *chain, size_t index,
			const struct symbols *symbols)
{
	return index > 0 &&
	       symbols_is_return(
		       symbols,
		       result_to_address(json_array_get(chain, index - 1)),
		       result_to_address(json_array_get(chain, index)));
}

static void name_chain(json_t *object, const char *key,
		       const struct symbols *symbols, bool starts_after)
{
	json_t *chain = json_object_get(object, key);
	char *names_key = text_format("%s_names", key);
	json_t *names = result_array(object, names_key);

	for (size_t i = 0; i < json_array_size(chain); i++) {
		char *name = symbols_describe(
			symbols, result_to_address(json_array_get(chain, i)),
			i ? annotate_is_return(chain, i, symbols) :
			    starts_after);

		json_array_append_new(names, result_text(name));
		free(name);
	}
	free(names_key);
}

void annotate_chain(json_t *object, const char *key,
		    const struct symbols *symbols)
{
	name_chain(object, key, symbols, false);
}

void annotate_chain_after(json_t *object, const char *key,
			  const struct symbols *symbols)
{
	name_chain(object, key, symbols, true);
}

static uint64_t pc_of(const json_t *object)
{
	return result_to_address(json_object_get(object, "pc"));
}

static int compare_pcs(const void *a, const void *b)
{
	return COMPARE(pc_of(*(json_t *const *)a), pc_of(*(json_t *const *)b));
}

/* objdump's lines look like "   10150:\taddi\tsp,sp,-16". */
static void parse_listing(char *listing, json_t *instructions)
{
	while (listing) {
		char *line = strsep(&listing, "\n");
		char *text;
		uint64_t address = strtoull(line, &text, 16);
		char key[24];

		if (!isspace((unsigned char)*line) || !text_starts(text, ":\t"))
			continue;
		text += 2;
		for (char *tab = text; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		snprintf(key, sizeof(key), "0x%" PRIx64, address);
		json_object_set_new(instructions, key, result_text(text));
	}
}

static void disassemble(const struct program *program, uint64_t first,
			uint64_t last, json_t *instructions)
{
	struct words command = { 0 };
	struct buffer listing = { 0 };

	WORDS_ADD(&command, isa_tool(program->isa, "objdump"), "-dz",
		  "--no-show-raw-insn",
		  text_format("--start-address=0x%" PRIx64, first),
		  text_format("--stop-address=0x%" PRIx64,
			      last + LONGEST_INSTRUCTION),
		  program->path);
	if (process_run(&command, &listing))
		parse_listing(listing.bytes, instructions);
	free(listing.bytes);
}

void annotate_instructions(json_t *objects, const struct program *program)
{
	json_t *instructions = json_object();
	size_t count = json_array_size(objects);

	result_sort(objects, compare_pcs);
	for (size_t i = 0; i < count;) {
		uint64_t first = pc_of(json_array_get(objects, i));
		uint64_t last = first;

		for (; i < count && pc_of(json_array_get(objects, i)) - last <
					    WORTHWHILE_GAP;
		     i++)
			last = pc_of(json_array_get(objects, i));
		disassemble(program, first, last, instructions);
	}
	for (size_t i = 0; i < count; i++) {
		json_t *object = json_array_get(objects, i);
		json_t *text = json_object_get(instructions,
					       result_string(object, "pc"));

		if (text)
			json_object_set(object, "instruction", text);
	}
	json_decref(instructions);
}
