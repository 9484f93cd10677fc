#include "session/layouts.h"

#include "base/phrase.h"

void layouts_open(struct layouts *layouts, const struct program *program,
		  const struct files *files)
{
	struct symbols *first = symbols_open_task(program, files);

	*layouts = (struct layouts){ .files = files };
	array_add(&layouts->list)->symbols = first;
	*array_add(&layouts->modules) = first->program;
}

void layouts_add_vdso(struct layouts *layouts, uint64_t plain, uint64_t rt)
{
	struct loaded_module *vdso =
		symbols_vdso(symbols_program(layouts->list.item->symbols)->isa);
	const struct code_symbol *symbol = object_symbol(vdso->object, rt);

	*array_add(&layouts->modules) = vdso;
	array_each(layout, &layouts->list) {
		*array_add(&layout->symbols->modules) = vdso;
		layout->symbols->trampoline = plain ?: rt;
		layout->symbols->trampoline_end = symbol ? symbol->end : 0;
	}
}

/* The layout that a record changes. A change may take several records. */
static struct symbols *layout_for(struct layouts *layouts, uint64_t number)
{
	struct layout last = layouts->list.item[layouts->list.count - 1];
	struct symbols *symbols;

	if (number <= last.number)
		return last.symbols;
	symbols = resize(NULL, 1, sizeof(*symbols));
	*symbols = *last.symbols;
	symbols->modules = (module_list){ 0 };
	array_each(module, &last.symbols->modules)
		*array_add(&symbols->modules) = *module;
	*array_add(&layouts->list) = (struct layout){ number, symbols };
	return symbols;
}

static void remove_libraries(struct symbols *symbols, uint64_t start,
			     uint64_t end)
{
	size_t kept = 0;

	array_each(module, &symbols->modules)
		if (!(*module)->is_library || (*module)->end <= start ||
		    (*module)->start >= end)
			symbols->modules.item[kept++] = *module;
	symbols->modules.count = kept;
}

const struct loaded_module *layouts_module(const struct layouts *layouts,
					   const char *name)
{
	array_each(module, &layouts->modules)
		if (text_equal((*module)->name, name))
			return *module;
	return NULL;
}

static bool is_of(const struct loaded_module *module,
		  const struct log_record *record)
{
	const struct object *object = module->object;

	return module->is_library &&
	       text_equal(object->path, log_text(record, "path")) &&
	       object->size == log_number(record, "size") &&
	       object->head == log_number(record, "head");
}

/* A file that comes back keeps its name, and what has been read of it. */
static struct loaded_module *library_for(struct layouts *layouts,
					 const struct log_record *record)
{
	const struct isa *isa = layouts->modules.item[0]->object->program->isa;
	struct object *object = NULL;
	const char *name = NULL;

	array_each(module, &layouts->modules) {
		if (!is_of(*module, record))
			continue;
		if ((*module)->bias == log_number(record, "bias"))
			return *module;
		object = (*module)->object;
		name = (*module)->name;
	}
	if (!object) {
		/* The host has no copy of a file that the task wrote. */
		object = object_of_library(
			isa,
			log_number(record, "written") ? NULL : layouts->files,
			log_text(record, "path"));
		object->size = log_number(record, "size");
		object->head = log_number(record, "head");
		name = phrase_utf8(object->program->name);
		if (layouts_module(layouts, name))
			name = phrase_utf8(object->path);
	}
	return *array_add(&layouts->modules) = symbols_new_module(object, name);
}

struct symbols *layouts_take(struct layouts *layouts,
			     const struct log_record *record)
{
	struct symbols *symbols =
		layout_for(layouts, log_number(record, "layout"));
	uint64_t start = log_number(record, "start");
	uint64_t end = log_number(record, "end") ?: start + 1;
	struct loaded_module *module = symbols->program;

	/* For a `module` too, since a saved log may have lost an `unmodule`. */
	remove_libraries(symbols, start, end);
	if (!log_is(record, "module"))
		return symbols;
	if (!log_number(record, "main")) {
		module = library_for(layouts, record);
		module->is_library = true;
		*array_add(&symbols->modules) = module;
	}
	module->bias = log_number(record, "bias");
	module->start = start;
	module->end = end;
	return symbols;
}

const struct symbols *layouts_find(const struct layouts *layouts,
				   uint64_t number)
{
	size_t low = 0, high = layouts->list.count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (layouts->list.item[middle].number <= number)
			low = middle;
		else
			high = middle;
	}
	return layouts->list.item[low].symbols;
}

struct words layouts_names(const struct layouts *layouts)
{
	struct words names = { 0 };

	array_each(module, &layouts->modules)
		words_add_once(&names, (*module)->name);
	return names;
}
