#include "program/disassembly.h"

#include <ctype.h>

#include "base/phrase.h"
#include "base/process.h"
#include "program/demangle.h"
#include "program/elf_check.h"

#define LONGEST_INSTRUCTION 6

/* Starting objdump costs about as much as this many bytes of its work. */
#define WORTHWHILE_GAP 8192

static int compare_pcs(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static const char *label(const char *name, uint64_t offset)
{
	name = phrase_printable(name);
	return offset ? phrase(" <%s+0x%" PRIx64 ">", name, offset) :
			phrase(" <%s>", name);
}

/* " <main+0x1c>" for an address in a module's code or variables, or else "". */
static const char *label_of(const struct loaded_module *module,
			    uint64_t address)
{
	struct object *object = module->object;
	uint64_t own = address - module->bias;
	const struct code_symbol *function = object_symbol(object, own);

	if (function)
		return label(function->readable, own - function->start);
	array_each(symbol, &object->entries) {
		const GElf_Sym *entry = &symbol->entry;

		if (GELF_ST_TYPE(entry->st_info) == STT_OBJECT &&
		    entry->st_shndx != SHN_UNDEF &&
		    own - entry->st_value < entry->st_size)
			return label(demangle(symbol->name),
				     own - entry->st_value);
	}
	if (object->is_dynamic && address >= module->start &&
	    address < module->end)
		return label(module->name, own);
	return "";
}

/*
 * Replaces the label in "j 10150 <main+0x8>". objdump takes the nearest symbol
 * however far it is, and under --adjust-vma it moves only those of PLT stubs.
 * A static program's labels are sound, but for C++'s being mangled.
 */
static const char *relabel(const struct loaded_module *module, char *text)
{
	char *end = strstr(text, " <"), *digits = end;

	if (!end || !(module->object->is_dynamic || text_starts(end, " <_Z")))
		return text;
	*end = '\0';
	while (digits > text && isxdigit((unsigned char)digits[-1]))
		digits--;
	return phrase("%s%s", text,
		      label_of(module, strtoull(digits, NULL, 16)));
}

/* objdump's lines look like "   10150:\taddi\tsp,sp,-16". */
static void parse_listing(char *listing, const struct loaded_module *module)
{
	struct intern *pcs = &module->code->pcs;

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
		wanted->value = (uintptr_t)phrase_utf8(relabel(module, text));
	}
}

static void disassemble(const struct loaded_module *module, uint64_t first,
			uint64_t last)
{
	const struct program *program = module->object->program;
	struct words command = { 0 };
	struct buffer listing = { 0 };

	/* Through a shell: `replay` needs no binutils, and then shows no instructions. */
	WORDS_ADD(&command, "/bin/sh", "-c", "exec \"$0\" \"$@\"",
		  isa_tool(program->isa, "objdump"), "-dz",
		  "--no-show-raw-insn",
		  text_format("--adjust-vma=0x%" PRIx64, module->bias),
		  text_format("--start-address=0x%" PRIx64, first),
		  text_format("--stop-address=0x%" PRIx64,
			      last + LONGEST_INSTRUCTION),
		  program->path);
	if (process_run(&command, &listing, true))
		parse_listing(listing.bytes, module);
	free(listing.bytes);
}

static void read_wanted(const struct loaded_module *module)
{
	struct disassembly *disassembly = module->code;
	struct intern *all = &disassembly->pcs;
	Elf *elf = object_read(module->object)->elf;
	struct numbers pcs = { 0 };

	for (; disassembly->read < all->count; disassembly->read++) {
		uint64_t pc = *(uint64_t *)all->entry[disassembly->read].bytes;

		/* In writable memory, the file's bytes need not be what ran. */
		if (elf && pc >= module->start && pc < module->end &&
		    !elf_check_writable(elf, pc - module->bias))
			*array_add(&pcs) = pc;
	}
	array_sort(&pcs, compare_pcs);
	for (size_t i = 0; i < pcs.count;) {
		uint64_t first = pcs.item[i], last = first;

		while (i < pcs.count && pcs.item[i] - last < WORTHWHILE_GAP)
			last = pcs.item[i++];
		disassemble(module, first, last);
	}
	free(pcs.item);
}

/* Code outside every module is noted with the program's, and has no text. */
static const struct loaded_module *owner_of(const struct symbols *symbols,
					    uint64_t pc)
{
	return symbols_module(symbols, pc) ?: symbols->program;
}

void disassembly_want(const struct symbols *symbols, uint64_t pc)
{
	intern_add(&owner_of(symbols, pc)->code->pcs, &pc, sizeof(pc));
}

bool disassembly_is_wanted(const struct symbols *symbols, uint64_t pc)
{
	return intern_find(&owner_of(symbols, pc)->code->pcs, &pc, sizeof(pc));
}

const char *disassembly_at(const struct symbols *symbols, uint64_t pc)
{
	const struct loaded_module *module = owner_of(symbols, pc);
	const struct interned *entry =
		intern_find(&module->code->pcs, &pc, sizeof(pc));

	read_wanted(module);
	return entry ? (const char *)(uintptr_t)entry->value ?: "" : "";
}
