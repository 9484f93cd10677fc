/*
 * --only. The firmware finds functions by name in each module's own symbol table.
 * What only the host can name is sent as ranges of addresses: PLT stubs, C++
 * names, the functions of a debug file, and whole modules.
 */
#include "base/suggest.h"
#include "commands/verify/verify.h"
#include "log_format.h"
#include "program/demangle.h"
#include "session/rehearsal.h"

struct choice {
	const char *name; /* as the user gave it */
	const char *symbol; /* one that it stands for, or NULL */
	struct words *ranges;
	struct words known; /* the names that it could have been */
};

/* The symbols that the firmware takes for functions. */
static bool is_function(const GElf_Sym *entry)
{
	int type = GELF_ST_TYPE(entry->st_info);

	return entry->st_shndx != SHN_UNDEF &&
	       (type == STT_FUNC || type == STT_GNU_IFUNC ||
		(type == STT_NOTYPE &&
		 GELF_ST_BIND(entry->st_info) != STB_LOCAL));
}

static void add_range(struct choice *choice, struct object *object,
		      uint64_t start, uint64_t end)
{
	words_add_once(choice->ranges,
		       text_format("%" PRIu32 ",%" PRIu64 ",%" PRIu64,
				   object_key(object), start, end - start));
}

static void find_function(struct choice *choice, struct object *object)
{
	array_each(symbol, &object_read(object)->entries) {
		bool is_same = results_covers(choice->name, symbol->name);
		const struct code_symbol *code;
		const char *readable;

		if (!is_function(&symbol->entry))
			continue;
		readable = demangle(symbol->name);
		words_add(&choice->known, readable);
		if (!is_same && !results_covers(choice->name, readable))
			continue;
		choice->symbol = choice->symbol ?: symbol->name;
		code = object_symbol(object, symbol->entry.st_value);
		if (code && (!is_same || symbol->is_hosts))
			add_range(choice, object, symbol->entry.st_value,
				  code->end);
	}
}

static void find_module(struct choice *choice,
			const struct loaded_module *module)
{
	words_add(&choice->known, module->name);
	if (!text_equal(choice->name, module->name))
		return;
	choice->symbol = "[module]";
	add_range(choice, module->object, module->start - module->bias,
		  module->end - module->bias);
}

static _Noreturn void refuse(const struct run *run, const struct choice *choice,
			     bool has_libraries)
{
	fail_input(
		"--only: %s%s no function %s for %s (an inlined one is part of its caller%s)%s",
		run->program->name,
		has_libraries ? " and its libraries have" : " has",
		choice->name, run->isa->name,
		run->program->one_of_two ? "; --arch picks one ISA" : "",
		suggest(choice->name, &choice->known));
}

/* Returns the names for the firmware. `modules` has the libraries. */
static struct words choose(const struct run *run, module_list modules,
			   struct words *ranges)
{
	bool has_libraries = modules.count;
	struct words names = { 0 };

	*array_add(&modules) = symbols_vdso(run->isa);
	run_each_task(task, run)
		*array_add(&modules) = task->symbols->program;
	words_each(name, &verify_options(run)->only) {
		struct choice choice = { .name = name, .ranges = ranges };

		array_each(module, &modules)
			find_function(&choice, (*module)->object);
		if (!choice.symbol)
			array_each(module, &modules)
				find_module(&choice, *module);
		if (!choice.symbol)
			refuse(run, &choice, has_libraries);
		/* A boot argument's list can hold neither character. */
		words_add(&names, strpbrk(name, " ,") ?
					  text_before(choice.symbol, ".") :
					  name);
	}
	return names;
}

void only_boot_arguments(struct run *run)
{
	struct words ranges = { 0 };
	struct words names = choose(run, rehearsal_libraries(run), &ranges);

	if (ranges.count > LOG_MAX_RANGES)
		fail_input(
			"--only: these names stand for %zu modules, C++ functions, PLT stubs or functions of debug files, and the limit is %d",
			ranges.count, LOG_MAX_RANGES);
	session_boot_argument(run, "only", words_join(&names, ","));
	if (ranges.count)
		session_boot_argument(run, "only-code",
				      words_join(&ranges, ","));
}

static bool names_symbol(const struct words *only, struct object *object,
			 const struct code_symbol *code)
{
	array_each(symbol, &object->entries) {
		if (symbol->entry.st_value != code->start ||
		    !is_function(&symbol->entry))
			continue;
		words_each(name, only)
			if (results_covers(name, symbol->name) ||
			    results_covers(name, demangle(symbol->name)))
				return true;
	}
	return false;
}

bool only_is_chosen(const void *context, size_t task, uint64_t layout,
		    uint64_t pc)
{
	static struct intern known; /* by symbol: 1, or 2 if it is chosen */
	const struct run *run = context;
	const struct words *only = &verify_options(run)->only;
	const struct loaded_module *module =
		symbols_module(session_symbols(&run->task[task], layout), pc);
	const struct code_symbol *code;
	uint64_t *answer;

	if (!module || words_contain(only, module->name))
		return module;
	code = object_symbol(module->object, pc - module->bias);
	answer = intern_value(&known, &code, sizeof(void *));
	if (!*answer)
		*answer = code && names_symbol(only, module->object, code) ? 2 :
									     1;
	return *answer == 2;
}

void only_check_names(const struct run *run)
{
	module_list libraries = { 0 };

	run_each_task(task, run)
		array_each(module, &task->layouts.modules)
			if ((*module)->is_library)
				*array_add(&libraries) = *module;
	choose(run, libraries, &(struct words){ 0 });
}
