#include "commands/verify/baseline_names.h"

#include "base/phrase.h"
#include "program/demangle.h"

static bool is_unchanged(const struct run *task, const struct results *old,
			 const char *library)
{
	const struct results *new = task->state;
	const struct interned *then =
		intern_find(&old->libraries, library, strlen(library));
	const struct interned *now =
		intern_find(&new->libraries, library, strlen(library));

	return then && now && then->value == now->value;
}

bool baseline_same_libraries(const struct run *task, const struct results *old)
{
	const struct results *new = task->state;

	for (size_t i = 0; i < old->libraries.count; i++)
		if (!is_unchanged(task, old, old->libraries.entry[i].bytes))
			return false;
	return old->libraries.count == new->libraries.count;
}

/* An upgrade may turn libz.so.1.2.13 into libz.so.1.3.1. */
static const char *without_version(const char *library)
{
	const char *version = strstr(library, ".so.");

	return version ? phrase("%.*s.so", (int)(version - library), library) :
			 library;
}

struct site_name baseline_name_new(const struct run *task,
				   const struct site *site)
{
	const struct symbols *symbols = results_site_symbols(task, site);
	const struct loaded_module *module = symbols_module(symbols, site->pc);
	bool in_library = module && module->is_library;

	return (struct site_name){
		.module = symbols_module_name(symbols, site->pc),
		.library = in_library ? without_version(module->name) : "",
		.address = site->pc - (in_library ? module->bias : 0),
		.function = symbols_name(symbols, site->pc, false),
		.place = symbols_describe(symbols, site->pc, false),
	};
}

/* A library that has not changed is named as it is now, debug file or none. */
static const char *library_function(const struct run *task,
				    const struct results *old,
				    const struct site *site)
{
	const struct code_symbol *function;

	if (!is_unchanged(task, old, site->module))
		return *site->function ? site->function :
					 phrase("[%s]", site->module);
	function = object_function(
		layouts_module(&task->layouts, site->module)->object,
		site->module_offset);
	return function ? function->readable : phrase("[%s]", site->module);
}

struct site_name baseline_name_old(const struct run *task,
				   const struct results *old,
				   const struct site *site)
{
	struct site_name name = {
		.module = site->module ?: "",
		.library = "",
		.address = site->pc,
		/* 0.2.0 saved C++ names as the symbol table has them. */
		.function = demangle(site->function),
		.place = phrase_address(site->pc),
	};

	if (*name.function)
		name.place =
			phrase("%s+0x%" PRIx64, name.function, site->offset);
	else if (HAS(site, module_offset))
		name.place = phrase("%s+0x%" PRIx64, name.module,
				    site->module_offset);
	if (site->module && HAS(site, module_offset) &&
	    intern_find(&old->libraries, name.module, strlen(name.module))) {
		name.library = without_version(name.module);
		name.address = site->module_offset;
		name.function = library_function(task, old, site);
	}
	return name;
}

/* A function with no name is known by its offset, as long as its file stays the same. */
static const char *unnamed_family(const struct run *task,
				  const struct results *old,
				  const char *function)
{
	const struct results *new = task->state;
	const char *end = strstr(function, "+0x") ?: strrchr(function, ']');
	const char *module = phrase("%.*s", end ? (int)(end - function - 1) : 0,
				    function + 1);

	if (!intern_find(&old->libraries, module, strlen(module)) &&
	    !intern_find(&new->libraries, module, strlen(module)))
		return SYMBOLS_UNKNOWN;
	return is_unchanged(task, old, module) ?
		       function :
		       phrase("[%s]", without_version(module));
}

/* The parts and copies that GCC makes of a function come and go. */
const char *baseline_family(const struct run *task, const struct results *old,
			    const char *function)
{
	static const char *const marks[] = { ".cold", ".part.", ".isra.",
					     ".constprop.", ".lto_priv." };
	const char *end = strchr(function, '\0');

	if (!*function)
		return SYMBOLS_UNKNOWN;
	if (text_equal(function, "__vdso_rt_sigreturn") ||
	    text_equal(function, "__kernel_rt_sigreturn") ||
	    text_equal(function, "__kernel_sigreturn"))
		return BASELINE_TRAMPOLINE;
	if (*function == '[')
		return unnamed_family(task, old, function);
	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		const char *mark = strstr(function, marks[i]);

		if (mark && mark < end)
			end = mark;
	}
	return phrase_utf8(phrase("%.*s", (int)(end - function), function));
}
