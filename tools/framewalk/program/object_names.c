/* A file's functions, from its .symtab, or else its debug file's, or else .dynsym. */
#include <ctype.h>

#include "program/demangle.h"
#include "program/object.h"

/* Sorting compares no more of a name, since a file may have many huge ones. */
#define NAME_PREFIX 256

#define OLD_VERSION 0x8000 /* in .gnu.version */

enum rank {
	RANK_PUBLIC = 1, /* it is not glibc's alias for its own calls */
	RANK_GLOBAL = 2,
	RANK_PLAIN = 4, /* it does not start with '_' */
	RANK_CURRENT = 8,
	RANK_SIZED = 16,
};

static int compare_symbols(const void *left, const void *right)
{
	const struct code_symbol *a = left, *b = right;
	int order;

	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	if (a->rank != b->rank)
		return COMPARE(b->rank, a->rank);
	order = strncmp(a->name, b->name, NAME_PREFIX);
	return order ?: COMPARE(a->name, b->name);
}

static void add_symbol(struct object *object, Elf *elf,
		       const struct symtab_entry *symbol)
{
	const GElf_Sym *entry = &symbol->entry;
	const char *name = symbol->name;
	int type = GELF_ST_TYPE(entry->st_info);
	GElf_Shdr header;

	if (!*name || *name == '$' || text_starts(name, ".L") ||
	    (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
	    !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &header) ||
	    !(header.sh_flags & SHF_EXECINSTR) ||
	    entry->st_value - header.sh_addr >= header.sh_size)
		return;
	*array_add(&object->code) = (struct code_symbol){
		.start = entry->st_value,
		/* One without a size reaches up to the next. */
		.end = entry->st_size ? entry->st_value + entry->st_size :
					header.sh_addr + header.sh_size,
		.name = name,
		.rank = RANK_SIZED * (entry->st_size != 0) +
			RANK_CURRENT *
				(!symbol->is_old && type != STT_GNU_IFUNC) +
			RANK_PLAIN * (*name != '_') +
			RANK_PUBLIC * !text_starts(name, "__GI_") +
			RANK_GLOBAL *
				(GELF_ST_BIND(entry->st_info) == STB_GLOBAL),
	};
}

/* Drops second names, and labels inside a function of known size. */
static void drop_aliases(struct object *object)
{
	size_t kept = 0;

	for (size_t i = 0; i < object->code.count; i++) {
		const struct code_symbol *symbol = &object->code.item[i];
		struct code_symbol *last = kept ? &object->code.item[kept - 1] :
						  NULL;

		if (last &&
		    (last->start == symbol->start ||
		     (last->rank >= RANK_SIZED && symbol->rank < RANK_SIZED &&
		      symbol->start < last->end)))
			continue;
		if (last && last->rank < RANK_SIZED &&
		    last->end > symbol->start)
			last->end = symbol->start;
		object->code.item[kept++] = *symbol;
	}
	object->code.count = kept;
}

static Elf_Scn *find_section(Elf *elf, unsigned int type, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			break;
	return section;
}

/* .symtab spells versions out: "f@@V2" is the current one, and "f@V1" an old one. */
static void take_version(struct symtab_entry *symbol)
{
	const char *at = strchr(symbol->name, '@');

	if (!at || at == symbol->name ||
	    !isupper((unsigned char)at[1 + (at[1] == '@')]))
		return;
	symbol->is_old = at[1] != '@';
	symbol->is_hosts = true;
	symbol->name = text_until(symbol->name, at);
}

/* Returns false if `elf` has no such table. */
static bool read_table(struct object *object, Elf *elf, unsigned int type)
{
	GElf_Shdr header = { 0 };
	Elf_Data *versions =
		type == SHT_DYNSYM ?
			elf_getdata(find_section(elf, SHT_GNU_versym, &header),
				    NULL) :
			NULL;
	Elf_Data *data = elf_getdata(find_section(elf, type, &header), NULL);
	GElf_Sym entry;

	for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
		struct symtab_entry *symbol = array_add(&object->entries);
		GElf_Versym version;

		symbol->entry = entry;
		symbol->name = elf_strptr(elf, header.sh_link, entry.st_name) ?:
				       "";
		symbol->is_hosts = elf != object->elf;
		symbol->is_old = gelf_getversym(versions, i, &version) &&
				 version & OLD_VERSION;
		take_version(symbol);
		/* .dynsym lacks the next function, so nothing may reach up to it. */
		if (type == SHT_SYMTAB || entry.st_size)
			add_symbol(object, elf, symbol);
	}
	return object->entries.count;
}

void object_read_names(struct object *object)
{
	size_t first_stub;

	if (!read_table(object, object->elf, SHT_SYMTAB) &&
	    !read_table(object, object->debug, SHT_SYMTAB))
		read_table(object, object->elf, SHT_DYNSYM);
	first_stub = object->entries.count;
	plt_add_entries(object);
	for (size_t i = first_stub; i < object->entries.count; i++)
		add_symbol(object, object->elf, &object->entries.item[i]);
	array_sort(&object->code, compare_symbols);
	drop_aliases(object);
}

static const struct code_symbol *find(const code_symbols *list,
				      uint64_t address)
{
	size_t low = 0, high = list->count;
	struct code_symbol *symbol;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (list->item[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address >= list->item[low - 1].end)
		return NULL;
	symbol = &list->item[low - 1];
	symbol->readable = symbol->readable ?: demangle(symbol->name);
	return symbol;
}

const struct code_symbol *object_symbol(struct object *object, uint64_t address)
{
	return find(&object_read(object)->code, address);
}

const struct code_symbol *object_function(struct object *object,
					  uint64_t address)
{
	return object_symbol(object, address) ?:
						find(&object->unnamed, address);
}
