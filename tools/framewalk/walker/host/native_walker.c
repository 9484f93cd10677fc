/* libfwalk's walkers, compiled for the host, and told what the firmware tells them. */
#include "program/sframe.h"
#include "program/table.h"
#include "tools/native/native.h"
#include "walker/host/host_walker.h"

struct native_walker {
	struct host_walker walker; /* first, so that each leads to the other */
	const char *name;
	fwalk_walker *walk;
	struct fwalk_target target;
	uint64_t module_version;
	struct intern tables; /* by file */
	ARRAY(struct fwalk_module) modules;
	struct intern sframes; /* by file */
	ARRAY(struct fwalk_sframe) sections;
	struct fwalk_cache cache;
	uint64_t window[(VIEW_SHOWN_BELOW + VIEW_SHOWN_ABOVE) / 8];
};

/* NULL for a library that can have none: walks stop there. */
static const struct fwalk_table *table_of(struct native_walker *native,
					  const struct snapshot *snapshot,
					  size_t index)
{
	const struct snapshot_file *file = snapshot->modules.item[index].file;
	const struct interned *known =
		intern_find(&native->tables, &file, sizeof(void *));
	struct program program = { snapshot->isa, .name = file->name,
				   .image = file->bytes };
	struct table_kind kind = { .walker = native->name };
	struct table table;
	const char *problem;

	if (known)
		return (const void *)known->value;
	if (index == 1)
		kind.caller = native->modules.item[0].table;
	problem = table_get(&table, &program, kind);
	if (problem && index <= 1)
		fail_input("%s: cannot build the table for %s: %s", file->name,
			   native->name, problem);
	if (problem) {
		message("%s has no table for %s: %s", native->name, file->name,
			problem);
		table = (struct table){ 0 };
	}
	native->walker.table_count += !problem;
	native->walker.table_size += table.bytes.size;
	if (index != 1 && !text_equal(native->name, "code"))
		native->walker.eh_frame_size += table.eh_frame;
	*intern_value(&native->tables, &file, sizeof(void *)) =
		(uintptr_t)table.bytes.bytes;
	return (const void *)table.bytes.bytes;
}

static void link_tables(struct native_walker *native,
			const struct snapshot *snapshot)
{
	const struct native *library = snapshot->isa->native;

	native->modules.count = 0;
	for (size_t i = 0; i < snapshot->modules.count; i++) {
		struct fwalk_module module = {
			.table = table_of(native, snapshot, i),
			.bias = snapshot->modules.item[i].bias,
		};

		if (module.table)
			*array_add(&native->modules) = module;
	}
	for (size_t i = 1; i < native->modules.count; i++)
		native->modules.item[i - 1].next = &native->modules.item[i];
	library->fwalk_cache_clear(&native->cache);
	native->target.modules = native->modules.item;
	native->target.cache = &native->cache;
	native->target.extras = library->fwalk_exact_extras;
	native->walk = library->fwalk_exact;
}

/* The file's own section, or one written from its table; empty if it has neither. */
static const struct fwalk_sframe *sframe_of(struct native_walker *native,
					    const struct snapshot *snapshot,
					    size_t index)
{
	const struct snapshot_file *file = snapshot->modules.item[index].file;
	const struct interned *known =
		intern_find(&native->sframes, &file, sizeof(void *));
	struct program program = { snapshot->isa, .name = file->name,
				   .image = file->bytes };
	const struct fwalk_table *table = table_of(native, snapshot, index);
	struct fwalk_sframe *sframe;

	if (known)
		return (const void *)known->value;
	sframe = zeroed(1, sizeof(*sframe));
	if (!sframe_of_program(sframe, &program) && table) {
		struct fwalk_region section =
			sframe_from_table(snapshot->isa, table, 0);

		if (index != 1)
			message("%s has no .sframe section, so one is written from its table",
				file->name);
		sframe_load(sframe, &program, &section);
	}
	*intern_value(&native->sframes, &file, sizeof(void *)) =
		(uintptr_t)sframe;
	return sframe;
}

static void link_sections(struct native_walker *native,
			  const struct snapshot *snapshot)
{
	native->sections.count = 0;
	for (size_t i = 0; i < snapshot->modules.count; i++) {
		struct fwalk_sframe *section = array_add(&native->sections);

		*section = *sframe_of(native, snapshot, i);
		section->bias = snapshot->modules.item[i].bias;
	}
	for (size_t i = 1; i < native->sections.count; i++)
		native->sections.item[i - 1].next = &native->sections.item[i];
	native->target.state = native->sections.item;
	native->walk = snapshot->isa->native->fwalk_sframe_walk;
}

static void follow_modules(struct native_walker *native,
			   const struct snapshot *snapshot)
{
	const struct native *library = snapshot->isa->native;

	native->module_version = snapshot->module_version;
	native->target = snapshot->bounds;
	native->target.memory.read = space_read;
	native->target.memory.context = (void *)&snapshot->space;
	if (table_is_for_walker(native->name))
		link_tables(native, snapshot);
	else if (text_equal(native->name, "frame"))
		native->walk = library->fwalk_frame;
	else if (text_equal(native->name, "linux-2024"))
		native->walk = library->fwalk_linux_2024;
	else
		native->walk = library->older_linux;
	if (text_equal(native->name, "sframe"))
		link_sections(native, snapshot);
}

static void walk_natively(struct host_walker *walker,
			  const struct snapshot *snapshot, struct walk *walk)
{
	struct native_walker *native = (struct native_walker *)walker;
	struct fwalk_memory *memory = &native->target.memory;

	if (native->module_version != snapshot->module_version)
		follow_modules(native, snapshot);
	if (snapshot->thread == 1) {
		memory->low = snapshot->space.stack_low;
		memory->high = snapshot->space.stack_high;
		memory->window = snapshot->space.stack;
	} else {
		view_copy_window(memory, native->window, snapshot_sp(snapshot),
				 snapshot->stack_low, snapshot->stack_high);
	}
	walk->stop =
		native->walk(&native->target, &snapshot->regs, &walk->chain);
}

struct host_walker *native_walker_open(const char *name)
{
	struct native_walker *native = zeroed(1, sizeof(*native));

	native->walker.walk = walk_natively;
	native->name = name;
	return &native->walker;
}
