#include "program/disassembly.h"

#include <ctype.h>

#include "base/phrase.h"
#include "base/process.h"
#include "program/elf_check.h"

#define LONGEST_INSTRUCTION 6

/* Starting objdump costs about as much as this many bytes of its work. */
#define WORTHWHILE_GAP 8192

void disassembly_want(struct disassembly *disassembly, uint64_t pc)
{
	intern_add(&disassembly->pcs, &pc, sizeof(pc));
}

const char *disassembly_at(const struct disassembly *disassembly, uint64_t pc)
{
	const struct interned *entry =
		intern_find(&disassembly->pcs, &pc, sizeof(pc));

	return entry ? (const char *)(uintptr_t)entry->value ?: "" : NULL;
}

static int compare_pcs(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* objdump's lines look like "   10150:\taddi\tsp,sp,-16". */
static void parse_listing(char *listing, struct intern *pcs)
{
	while (listing) {
		char *line = strsep(&listing, "\n");
		char *text;
		uint64_t address = strtoull(line, &text, 16);
		struct interned *wanted =
			intern_find(pcs, &address, sizeof(address));

		if (!wanted || !isspace((unsigned char)*line) ||
		    !text_starts(text, ":\t"))
			continue;
		text += 2;
		for (char *tab = text; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		wanted->value = (uintptr_t)phrase_utf8(text);
	}
}

static void disassemble(const struct program *program, uint64_t first,
			uint64_t last, struct intern *pcs)
{
	struct words command = { 0 };
	struct buffer listing = { 0 };

	WORDS_ADD(&command, isa_tool(program->isa, "objdump"), "-dz",
		  "--no-show-raw-insn",
		  text_format("--start-address=0x%" PRIx64, first),
		  text_format("--stop-address=0x%" PRIx64,
			      last + LONGEST_INSTRUCTION),
		  program->path);
	if (process_run(&command, &listing, true))
		parse_listing(listing.bytes, pcs);
	free(listing.bytes);
}

void disassembly_read(struct disassembly *disassembly,
		      const struct program *program)
{
	struct intern *all = &disassembly->pcs;
	Elf *elf = program ? elf_check_open(program->name, &program->image) :
			     NULL;
	struct numbers pcs = { 0 };

	for (; disassembly->read < all->count; disassembly->read++) {
		uint64_t pc = *(uint64_t *)all->entry[disassembly->read].bytes;

		/* In writable memory, the file's bytes need not be what ran. */
		if (elf && !elf_check_writable(elf, pc))
			*array_add(&pcs) = pc;
	}
	elf_end(elf);
	array_sort(&pcs, compare_pcs);
	for (size_t i = 0; i < pcs.count;) {
		uint64_t first = pcs.item[i], last = first;

		while (i < pcs.count && pcs.item[i] - last < WORTHWHILE_GAP)
			last = pcs.item[i++];
		disassemble(program, first, last, all);
	}
	free(pcs.item);
}
