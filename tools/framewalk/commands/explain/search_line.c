/* --at FILE:LINE: its addresses, or the nearest lines that have code. */

#include "base/suggest.h"
#include "commands/explain/flags.h"
#include "commands/explain/search.h"

/* A name matches if it is the whole path, or its last parts. */
static bool is_same_file(const char *path, const char *name)
{
	size_t extra = strlen(path) - strlen(name);

	return extra <= strlen(path) && text_equal(path + extra, name) &&
	       (!extra || path[extra - 1] == '/');
}

static bool is_wanted_file(struct search *search, const char *path)
{
	char *real, *wanted;
	bool same;

	if (!text_equal(path_name(path), path_name(search->name))) {
		words_add_once(&search->known, path_name(path));
		return false;
	}
	if (is_same_file(path, search->name))
		return true;
	real = realpath(path, NULL);
	wanted = realpath(search->name, NULL);
	same = real && wanted && text_equal(real, wanted);
	free(real);
	free(wanted);
	return same;
}

/* A visit begins at each statement of the line that follows another line. */
static void search_lines(struct search *search, Dwarf_Die *unit)
{
	const char *last_path = NULL;
	bool is_wanted = false, inside = false;
	Dwarf_Lines *rows;
	size_t count;

	if (dwarf_getsrclines(unit, &rows, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		const char *path = dwarf_linesrc(row, NULL, NULL);
		bool is_statement = false, is_end = false;
		const struct code_symbol *function;
		Dwarf_Addr address = 0;
		int line = 0;

		dwarf_lineaddr(row, &address);
		dwarf_lineno(row, &line);
		dwarf_linebeginstatement(row, &is_statement);
		dwarf_lineendsequence(row, &is_end);
		function = object_symbol(search->object, address);
		inside &= !is_end && function && function->start != address;
		if (!path || !line || !is_statement || is_end)
			continue;
		if (path != last_path)
			is_wanted = is_wanted_file(search, path);
		last_path = path;
		if (is_wanted)
			search->file.file = path;
		if (is_wanted && line == search->line && !inside)
			search_add_address(search, address);
		inside = is_wanted && line == search->line;
		if (is_wanted && line < search->line && line > search->before)
			search->before = line;
		if (is_wanted && line > search->line &&
		    (!search->after || line < search->after))
			search->after = line;
	}
}

static const char *reason_for_line(const struct search *search,
				   const char *place)
{
	const char *hint = flags_optimised(search->symbols) ?
				   "; if it was optimised away, " USE_O0 :
				   "";

	if (search->target.addresses.count)
		return hint;
	if (!search->file.file &&
	    !object_units(search->symbols->program->object)->count)
		return text_format(
			"%s has no line numbers; build it with -g, or use SYMBOL+OFFSET",
			search->program->name);
	if (!search->file.file)
		return text_format("%s has no code from a file named %s%s",
				   search->program->name, search->name,
				   suggest(path_name(search->name),
					   &search->known));
	if (search->before && search->after)
		return text_format(
			"%s has no code (the nearest lines that do are %d and %d)%s",
			place, search->before, search->after, hint);
	return text_format(
		"%s has no code (the nearest line that does is %d)%s", place,
		search->before ?: search->after, hint);
}

void search_find_line(struct search *search, const char *place)
{
	const char *colon = strrchr(place, ':');
	uint64_t line;

	if (colon == place || !search_parse_number(colon + 1, &line) || !line ||
	    line > INT32_MAX)
		fail_input(
			"--at %s: expected FILE:LINE, with a line number from 1",
			place);
	search->name = text_until(place, colon);
	search->line = (int)line;
	array_each(unit, object_units(search->object))
		search_lines(search, unit);
	search->target.reason = reason_for_line(search, place);
}
