#include "commands/explain/flags.h"

#include <dwarf.h>

static int is_main(Dwarf_Die *function, void *context)
{
	const char *name = dwarf_diename(function);

	(void)context;
	return name && text_equal(name, "main") ? DWARF_CB_ABORT : DWARF_CB_OK;
}

/*
 * What the compiler said of itself in the unit that has main(), or NULL. The
 * other units are mostly the C library's.
 */
static const char *producer_of(struct symbols *symbols)
{
	Dwarf_Attribute attribute;

	array_each(unit, object_units(symbols->program->object))
		if (dwarf_getfuncs(unit, is_main, NULL, 0) > 0)
			return dwarf_formstring(
				dwarf_attr(unit, DW_AT_producer, &attribute));
	return NULL;
}

/* "GNU C17 12.2.0 -g" gives "GCC 12.2.0". */
static const char *compiler_of(const char *producer)
{
	const char *flags = strstr(producer, " -") ?: strchr(producer, '\0');
	const char *clang = strstr(producer, "clang version ");
	const char *version;

	if (clang) {
		version = clang + strlen("clang version ");
		return text_format("Clang %.*s", (int)strcspn(version, " "),
				   version);
	}
	version = text_starts(producer, "GNU C") ?
			  strchr(producer + strlen("GNU C"), ' ') :
			  NULL;
	if (version && version < flags)
		return text_format("GCC%.*s", (int)(flags - version), version);
	return text_until(producer, flags);
}

static bool has_source(const struct words *inputs)
{
	words_each(path, inputs)
		if (compile_is_source(path))
			return true;
	return false;
}

const char *flags_describe(const struct run *run)
{
	const struct compile_options *options = &run->options->compile;
	const char *producer = producer_of(run->symbols);

	if (has_source(&run->options->common.operands))
		return text_format("%s %s",
				   producer    ? compiler_of(producer) :
				   options->cc ?:
						 "gcc",
				   compile_flags(options, run->isa));
	if (!producer)
		return "unknown, and so are its flags: main() has no debugging information";
	return text_format("%s%s", compiler_of(producer),
			   strstr(producer, " -") ?:
				   ", which did not record its flags");
}

/* The last -O wins. GCC lists none for its default, which is -O0. */
bool flags_optimised(struct symbols *symbols)
{
	const char *producer = producer_of(symbols), *last = NULL;

	if (!producer || !strstr(producer, " -"))
		return true;
	for (const char *at = producer; (at = strstr(at, " -O")); at++)
		last = at;
	return last && last[strlen(" -O")] != '0';
}
