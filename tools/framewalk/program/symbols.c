#include "program/symbols.h"

#include <dwarf.h>

#include "base/phrase.h"
#include "program/elf_check.h"

/* Sorting compares no more of a name, since a file may have many huge ones. */
#define NAME_PREFIX 256

struct symbol {
	uint64_t start;
	uint64_t end;
	const char *name;
	int rank; /* of several names for one address, the highest is shown */
};

/* Addresses that one compilation unit covers. */
struct unit_range {
	uint64_t start;
	uint64_t end;
	Dwarf_Die die;
};

struct symbols {
	const struct program *program;
	struct symbols *attached;
	uint64_t trampoline, trampoline_end; /* zeros if there is none */
	Elf *elf;
	symtab_entries entries;
	ARRAY(struct symbol) code; /* by address */
	bool units_read;
	unit_list units;
	ARRAY(struct unit_range) ranges;
};

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;
	int order;

	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	if (a->rank != b->rank)
		return COMPARE(b->rank, a->rank);
	order = strncmp(a->name, b->name, NAME_PREFIX);
	return order ?: COMPARE(a->name, b->name);
}

static void add_symbol(struct symbols *symbols, const GElf_Sym *entry,
		       const char *name)
{
	int type = GELF_ST_TYPE(entry->st_info);
	Elf_Scn *section = elf_getscn(symbols->elf, entry->st_shndx);
	GElf_Shdr header;

	if (!*name || *name == '$' || text_starts(name, ".L") ||
	    (type != STT_FUNC && type != STT_NOTYPE) ||
	    !gelf_getshdr(section, &header) ||
	    !(header.sh_flags & SHF_EXECINSTR) ||
	    entry->st_value - header.sh_addr >= header.sh_size)
		return;
	*array_add(&symbols->code) = (struct symbol){
		.start = entry->st_value,
		/* One without a size reaches up to the next. */
		.end = entry->st_size ? entry->st_value + entry->st_size :
					header.sh_addr + header.sh_size,
		.name = name,
		.rank = 4 * (entry->st_size != 0) + 2 * (*name != '_') +
			(GELF_ST_BIND(entry->st_info) == STB_GLOBAL),
	};
}

/* Drops second names, and labels inside a function of known size. */
static void drop_aliases(struct symbols *symbols)
{
	size_t kept = 0;

	for (size_t i = 0; i < symbols->code.count; i++) {
		const struct symbol *symbol = &symbols->code.item[i];
		const struct symbol *last =
			kept ? &symbols->code.item[kept - 1] : NULL;

		if (last && (last->start == symbol->start ||
			     (last->rank >= 4 && symbol->rank < 4 &&
			      symbol->start < last->end)))
			continue;
		symbols->code.item[kept++] = *symbol;
	}
	symbols->code.count = kept;
}

static void read_symbols(struct symbols *symbols, Elf_Scn *section,
			 const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Sym entry;

	for (size_t i = 0; data && gelf_getsym(data, (int)i, &entry); i++) {
		const char *name =
			elf_strptr(symbols->elf, header->sh_link, entry.st_name) ?:
				"";

		*array_add(&symbols->entries) = (struct symtab_entry){
			entry, name, header->sh_offset + i * sizeof(Elf64_Sym)
		};
		add_symbol(symbols, &entry, name);
	}
	array_sort(&symbols->code, compare_symbols);
	drop_aliases(symbols);
}

struct symbols *symbols_open(const struct program *program)
{
	struct symbols *symbols = resize(NULL, 1, sizeof(*symbols));
	struct buffer copy = { 0 };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	/* libdw expands compressed sections by rewriting their headers. */
	buffer_add(&copy, program->image.bytes, program->image.size);
	*symbols =
		(struct symbols){ .program = program,
				  .elf = elf_check_open(program->name, &copy) };
	while (!symbols->entries.count &&
	       (section = elf_nextscn(symbols->elf, section)))
		if (gelf_getshdr(section, &header) &&
		    header.sh_type == SHT_SYMTAB)
			read_symbols(symbols, section, &header);
	return symbols;
}

void symbols_attach(struct symbols *symbols, struct symbols *more)
{
	symbols->attached = more;
}

const struct symbols *symbols_attached(const struct symbols *symbols)
{
	return symbols->attached;
}

const struct program *symbols_program(const struct symbols *symbols)
{
	return symbols->program;
}

Elf *symbols_elf(const struct symbols *symbols)
{
	return symbols->elf;
}

const symtab_entries *symbols_entries(const struct symbols *symbols)
{
	return &symbols->entries;
}

struct file_place symbols_file_place(const struct symbols *symbols,
				     uint64_t address)
{
	GElf_Phdr header;

	for (; symbols; symbols = symbols->attached)
		for (int i = 0; gelf_getphdr(symbols->elf, i, &header); i++)
			if (header.p_type == PT_LOAD &&
			    address - header.p_vaddr < header.p_filesz)
				return (struct file_place){
					symbols->program,
					address - header.p_vaddr +
						header.p_offset,
				};
	return (struct file_place){ 0 };
}

bool symbols_read(const struct symbols *symbols, uint64_t address, void *bytes,
		  size_t size)
{
	struct file_place place = symbols_file_place(symbols, address);

	if (!place.file || place.offset + size > place.file->image.size)
		return false;
	memcpy(bytes, place.file->image.bytes + place.offset, size);
	return true;
}

void symbols_set_trampoline(struct symbols *symbols, uint64_t address)
{
	symbols->trampoline = symbols->trampoline_end = address;
	array_each(symbol, &symbols->attached->code)
		if (symbol->start == address)
			symbols->trampoline_end = symbol->end;
}

/* An s390x program may bring its own: `svc 173` or `svc 119`. */
static bool is_trampoline(const struct symbols *symbols, uint64_t address)
{
	uint8_t code[2];

	if (address >= symbols->trampoline && address < symbols->trampoline_end)
		return true;
	return symbols->program->isa->elf_machine == EM_S390 &&
	       symbols_read(symbols, address, code, sizeof(code)) &&
	       code[0] == 0x0a && (code[1] == 173 || code[1] == 119);
}

bool symbols_is_return(const struct symbols *symbols, uint64_t previous,
		       uint64_t entry)
{
	return !is_trampoline(symbols, previous) &&
	       !is_trampoline(symbols, entry);
}

struct place symbols_place(const struct symbols *symbols, uint64_t address,
			   bool is_return)
{
	uint64_t inside = address - is_return;
	size_t low = 0, high = symbols->code.count;
	const struct symbol *symbol;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols->code.item[middle].start <= inside)
			low = middle + 1;
		else
			high = middle;
	}
	symbol = low ? &symbols->code.item[low - 1] : NULL;
	if (symbol && inside < symbol->end)
		return (struct place){ symbol->name, address - symbol->start };
	if (symbols->attached)
		return symbols_place(symbols->attached, address, is_return);
	return (struct place){ 0 };
}

const char *symbols_name(const struct symbols *symbols, uint64_t address,
			 bool is_return)
{
	const char *name = symbols_place(symbols, address, is_return).function;

	return name ?: SYMBOLS_UNKNOWN;
}

char *symbols_describe(const struct symbols *symbols, uint64_t address,
		       bool is_return)
{
	struct place place = symbols_place(symbols, address, is_return);

	if (!place.function)
		return text_format("0x%" PRIx64, address);
	return text_format("%s+0x%" PRIx64, place.function, place.offset);
}

struct words symbols_describe_chain(const struct symbols *symbols,
				    const struct numbers *chain,
				    bool first_is_return)
{
	struct words names = { 0 };

	array_each(entry, chain) {
		char *name = symbols_describe(
			symbols, *entry,
			entry == chain->item ?
				first_is_return :
				symbols_is_return(symbols, entry[-1], *entry));

		words_add(&names, phrase_utf8(name));
		free(name);
	}
	return names;
}

/* libdw's own look-up needs .debug_aranges, which Clang does not write. */
static void read_units(struct symbols *symbols)
{
	Dwarf *dwarf = dwarf_begin_elf(symbols->elf, DWARF_C_READ, NULL);
	Dwarf_CU *each = NULL;
	Dwarf_Die die;

	symbols->units_read = true;

	while (dwarf &&
	       !dwarf_get_units(dwarf, each, &each, NULL, NULL, &die, NULL)) {
		Dwarf_Addr base, start, end;
		ptrdiff_t at = 0;

		*array_add(&symbols->units) = die;
		while ((at = dwarf_ranges(&die, at, &base, &start, &end)) > 0) {
			/* The linker moves discarded functions to 0. */
			if (!start)
				continue;
			*array_add(&symbols->ranges) =
				(struct unit_range){ start, end, die };
		}
	}
}

static struct source_line line_in_unit(Dwarf_Die *die, uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(die, address);
	struct source_line source = { .file = dwarf_linesrc(row, NULL, NULL) };
	Dwarf_Attribute attribute;
	size_t length;

	/* Line 0 is code that the compiler ties to no line. */
	if (!source.file || dwarf_lineno(row, &source.line) || !source.line)
		return (struct source_line){ 0 };
	source.directory =
		dwarf_formstring(dwarf_attr(die, DW_AT_comp_dir, &attribute));
	if (!source.directory)
		source.directory = "";
	length = strlen(source.directory);
	if (length && text_starts(source.file, source.directory) &&
	    source.file[length] == '/')
		source.file += length + 1;
	return source;
}

const unit_list *symbols_units(struct symbols *symbols)
{
	if (!symbols->units_read)
		read_units(symbols);
	return &symbols->units;
}

/*
 * riscv's assembler states a unit's length before the linker shortens its code,
 * so it may seem to reach into the next. The later one is then right.
 */
Dwarf_Die *symbols_unit(struct symbols *symbols, uint64_t address)
{
	struct unit_range *best = NULL;

	symbols_units(symbols);
	array_each(unit, &symbols->ranges)
		if (address >= unit->start && address < unit->end &&
		    (!best || unit->start > best->start))
			best = unit;
	if (best)
		return &best->die;
	return symbols->attached ? symbols_unit(symbols->attached, address) :
				   NULL;
}

struct source_line symbols_line(struct symbols *symbols, uint64_t address,
				bool is_return)
{
	Dwarf_Die *unit = symbols_unit(symbols, address - is_return);

	return unit ? line_in_unit(unit, address - is_return) :
		      (struct source_line){ 0 };
}

/* Replaces `scope` by its child that covers the address, if it has one. */
static bool enter_scope(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die child;

	if (dwarf_child(scope, &child))
		return false;
	do {
		if (dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
	} while (!dwarf_siblingof(&child, &child));
	return false;
}

void symbols_inlined(struct symbols *symbols, uint64_t address, bool is_return,
		     struct words *names)
{
	Dwarf_Die *unit = symbols_unit(symbols, address - is_return);
	Dwarf_Die scope;

	if (!unit)
		return;
	for (scope = *unit; enter_scope(&scope, address - is_return);)
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine &&
		    dwarf_diename(&scope))
			words_add(names, dwarf_diename(&scope));
}
