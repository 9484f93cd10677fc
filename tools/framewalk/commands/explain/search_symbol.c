/* --at SYMBOL[+OFFSET]: its addresses, or what became of the function. */
#include <ctype.h>
#include <dwarf.h>

#include "base/suggest.h"
#include "commands/explain/flags.h"
#include "commands/explain/search.h"
#include "program/demangle.h"

#define DEEPEST_SCOPE 256

/* GCC names its specialised copies f.constprop.0, f.isra.0 and so on. */
static bool is_copy(const char *symbol, const char *name)
{
	return text_starts(symbol, name) && symbol[strlen(name)] == '.' &&
	       !strstr(symbol, ".cold") && !strstr(symbol, ".part");
}

static void refuse(struct search *search, const char *reason)
{
	search->target.reason = reason;
	search->is_refused = true;
}

static bool is_wanted(const struct search *search, const char *name)
{
	return text_equal(name, search->name) ||
	       (!search->offset && is_copy(name, search->name));
}

static void take_symbol(struct search *search, const GElf_Sym *entry,
			const char *symbol)
{
	int type = GELF_ST_TYPE(entry->st_info);
	const char *name = demangle(symbol);

	if (entry->st_shndx == SHN_UNDEF || !*name)
		return;
	if (type == STT_OBJECT && text_equal(name, search->name))
		refuse(search,
		       text_format("%s is a variable, not a function", name));
	if (type == STT_GNU_IFUNC && text_equal(name, search->name))
		refuse(search,
		       text_format(
			       "%s is an IFUNC, which picks one of several functions; name that one, or try %s@plt",
			       name, name));
	if ((type != STT_FUNC && type != STT_NOTYPE) ||
	    !object_symbol(search->object, entry->st_value))
		return;
	words_add(&search->known, name);
	if (!is_wanted(search, name) && !is_wanted(search, symbol))
		return;
	if (entry->st_size && search->offset >= entry->st_size)
		refuse(search,
		       text_format("%s+0x%" PRIx64
				   " is past the end of %s, which has 0x%" PRIx64
				   " bytes",
				   name, search->offset, name, entry->st_size));
	else
		search_add_address(search, entry->st_value + search->offset);
}

static void search_scope(struct search *search, Dwarf_Die *scope,
			 const char *caller, int depth)
{
	Dwarf_Die die;

	if (depth > DEEPEST_SCOPE || dwarf_child(scope, &die))
		return;
	do {
		int tag = dwarf_tag(&die);
		const char *name = dwarf_diename(&die) ?: "";
		bool matches = text_equal(name, search->name);

		if (tag == DW_TAG_subprogram &&
		    !dwarf_hasattr(&die, DW_AT_declaration)) {
			words_add(&search->known, name);
			search->is_defined |= matches;
			search_scope(search, &die, name, depth + 1);
		} else if (tag == DW_TAG_inlined_subroutine ||
			   tag == DW_TAG_lexical_block) {
			if (matches)
				words_add_once(&search->callers, caller);
			search_scope(search, &die, caller, depth + 1);
		}
	} while (!dwarf_siblingof(&die, &die));
}

static bool is_identifier(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* Whether a line reads "static ... name(". An unused one leaves no DWARF. */
static bool defines(const char *line, const char *name)
{
	const char *at = strstr(line, "static");

	while (at && (at = strstr(at + 1, name))) {
		const char *after = at + strlen(name);

		if (!is_identifier(at[-1]) &&
		    after[strspn(after, " \t")] == '(')
			return true;
	}
	return false;
}

static void search_unit(struct search *search, Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	struct source_line source = {
		.file = dwarf_diename(unit),
		.directory =
			dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)) ?:
				"",
	};
	const struct words *lines;

	search_scope(search, unit, "", 0);
	if (search->target.addresses.count || *source.directory != '/')
		return;
	lines = source_lines(&source);
	words_each(line, lines)
		search->is_defined |= defines(line, search->name);
}

static const char *reason_for_function(struct search *search)
{
	const char *callers = words_join(&search->callers, ", ");
	const char *name = search->name;

	if (search->target.addresses.count && search->callers.count)
		return text_format("; it was inlined into %s, so " USE_O0
				   " a call",
				   callers);
	if (search->target.addresses.count)
		return flags_optimised(search->symbols) ?
			       "; if the program calls it, the call was optimised away, so " USE_O0 :
			       "";
	if (search->callers.count)
		return text_format(
			"%s was inlined into %s, so it has no frame of its own; " USE_O0,
			name, callers);
	if (search->is_defined)
		return text_format(
			"%s was inlined or optimised away, and left no code; " USE_O0,
			name);
	if (!search->known.count)
		return text_format("%s has no symbols, so use --step",
				   search->program->name);
	return text_format(
		"%s %s no function named %s%s", search->program->name,
		search->has_libraries ? "and its libraries have" : "has", name,
		suggest(name, &search->known));
}

void search_find_symbol(struct search *search, const char *place)
{
	const char *plus = strrchr(place, '+');

	search->name = plus ? text_until(place, plus) : place;
	if (!*search->name ||
	    (plus && !search_parse_number(plus + 1, &search->offset)))
		fail_input(
			"--at %s: expected SYMBOL, SYMBOL+OFFSET (such as main+0x1c) or FILE:LINE",
			place);
	array_each(symbol, &search->object->entries)
		take_symbol(search, &symbol->entry, symbol->name);
	if (search->is_refused && !search->target.addresses.count)
		return;
	/* DWARF only adds advice on building, which does not help with a library. */
	if (search->object == search->symbols->program->object)
		array_each(unit, object_units(search->object))
			search_unit(search, unit);
	search->target.reason = reason_for_function(search);
	if (search->offset && search->target.addresses.count)
		search->target.reason =
			"; it may not be the start of an instruction";
}
