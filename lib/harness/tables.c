#include "lib/harness/tables.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "lib/task/host.h"

#define FLOW_MAP "flow-map" /* its name in the log */

/* Less code than this gets its table in a few seconds. */
#define LARGE_CODE (256u << 10)

/* Something made from a module: its description, or a walker's table. */
struct made {
	struct made *next;
	const struct module *module;
	const struct walker_kind *kind; /* NULL for the description */
	const void *thing;
};

static struct made *all_made;

static const void *recall(const struct module *module,
			  const struct walker_kind *kind)
{
	for (const struct made *made = all_made; made; made = made->next)
		if (made->module == module && made->kind == kind)
			return made->thing;
	return NULL;
}

static void remember(const struct module *module,
		     const struct walker_kind *kind, const void *thing)
{
	struct made *made = pool_take(sizeof(*made));

	*made = (struct made){ all_made, module, kind, thing };
	all_made = made;
}

static struct fwalk_arena free_memory(void)
{
	return (struct fwalk_arena){ .base = pool_next(), .size = pool_left() };
}

enum fwalk_error tables_describe(const struct fwalk_program **program,
				 const struct module *module)
{
	struct fwalk_program *fresh;
	struct fwalk_arena arena;
	enum fwalk_error error;

	*program = recall(module, NULL);
	if (*program)
		return FWALK_OK;
	*program = fresh = pool_take(sizeof(*fresh));
	arena = free_memory();
	error = fwalk_program_from_elf(fresh, module->elf.bytes,
				       module->elf.size, &arena);
	if (error != FWALK_OK)
		return error;
	pool_take(arena.used);
	remember(module, NULL, fresh);
	return FWALK_OK;
}

enum fwalk_error tables_program(const struct fwalk_program **program,
				const struct task *task)
{
	return tables_describe(program, &task->program) ?:
							  tables_describe(
								  &((struct fwalk_program *)*program)->next,
								  &task->vdso);
}

static bool is_library(const struct task *task, const struct module *module)
{
	return module != &task->program && module != &task->vdso;
}

/* What some tables hold, and what it cost the firmware to get them. */
struct tally {
	uint64_t start; /* of the meter */
	size_t size, peak, eh_frame;
	unsigned int built, from_host;
};

static void count_built(struct tally *tally, const struct fwalk_arena *arena)
{
	pool_take(arena->used);
	tally->built++;
	tally->peak = larger(tally->peak, arena->peak);
}

static void log_tally(const char *name, const struct tally *tally,
		      unsigned int task_number)
{
	uint64_t instructions = meter_since(tally->start);

	log_begin("table");
	log_put_word("name", name);
	log_put_number("size", tally->size);
	log_put_number("peak", tally->peak);
	log_put_number("eh_frame", tally->eh_frame);
	if (meter.exact)
		log_put_number("instructions", instructions);
	log_put_number("from_host", tally->from_host);
	log_put_task(task_number);
	log_end();
}

/* The host's table for this module and walker, or NULL if it has no sound one. */
static const struct fwalk_table *find_hosts(const struct task *task,
					    const struct module *module,
					    const char *walker,
					    const struct fwalk_program *program)
{
	struct bundle_part rest = task->tables;
	const struct fwalk_table *table = NULL;
	struct bundle_table offer;

	/* The bundle has none for a mode that walks only after a fault. */
	if (is_library(task, module) ? !module->is_written :
				       module == &task->program && !rest.size) {
		rest = host_ask(walker, module->path).bytes;
		if (rest.size)
			fwalk_table_load(&table, rest.bytes, rest.size,
					 &program->code);
		return table;
	}
	while (!table && bundle_take_table(&rest, &offer))
		if (offer.file_size == module->elf.size &&
		    strcmp(offer.walker, walker) == 0)
			fwalk_table_load(&table, offer.table.bytes,
					 offer.table.size, &program->code);
	return table;
}

/* Building writes nothing to the log, and the host gives up on a silent firmware. */
static void announce(const struct fwalk_program *program)
{
	if (program->code.size < LARGE_CODE)
		return;
	log_begin("busy");
	log_put_number("code", program->code.size);
	log_end();
	log_flush();
}

static enum fwalk_error build(const struct fwalk_table **table,
			      struct fwalk_program program,
			      const struct walker_kind *kind,
			      const struct fwalk_table *caller_table,
			      struct tally *tally)
{
	struct fwalk_arena arena = free_memory();
	enum fwalk_error error;

	announce(&program);
	program.next = NULL;
	program.caller_table = caller_table;
	if (kind->without_cfi)
		program.eh_frame = program.debug_frame =
			(struct fwalk_region){ 0 };
	error = fwalk_table_build(table, &program, kind->evidence, &arena);
	if (error == FWALK_OK)
		count_built(tally, &arena);
	return error;
}

/* The program's table comes first, so that the vDSO's can carry its registers. */
static enum fwalk_error add_table(const struct task *task,
				  const struct module *module,
				  const struct walker_kind *kind,
				  struct tally *tally)
{
	const struct fwalk_table *table, *caller_table = NULL;
	const struct fwalk_program *program;
	enum fwalk_error error = tables_describe(&program, module);

	if (error != FWALK_OK)
		return error;
	if (module == &task->vdso)
		caller_table = recall(&task->program, kind);
	else
		tally->eh_frame += kind->without_cfi ? 0 :
						       program->eh_frame.size;
	table = find_hosts(task, module, kind->name, program);
	if (table)
		tally->from_host++;
	else
		error = build(&table, *program, kind, caller_table, tally);
	if (error != FWALK_OK)
		return error;
	tally->size += fwalk_table_size(table);
	remember(module, kind, table);
	return FWALK_OK;
}

/* What `made` knows a flow map by, and a library that can have no table. */
static const struct walker_kind flow_map_kind = { .name = FLOW_MAP };
static const char nothing;

static enum fwalk_error add_flow_map(const struct task *task,
				     const struct module *module,
				     struct tally *tally)
{
	const struct fwalk_program *program;
	const struct fwalk_table *table;
	const struct fwalk_flow_map *map;
	enum fwalk_error error = tables_describe(&program, module);

	if (error != FWALK_OK)
		return error;
	if (module != &task->vdso)
		tally->eh_frame += program->eh_frame.size;
	table = find_hosts(task, module, BUNDLE_SKID_TABLE, program);
	if (table && fwalk_flow_map_load(&map, table) == FWALK_OK) {
		tally->from_host++;
		tally->size += fwalk_table_size(table);
	} else {
		struct fwalk_arena arena = free_memory();

		announce(program);
		error = fwalk_flow_map_build(&map, program, &arena);
		if (error != FWALK_OK)
			return error;
		count_built(tally, &arena);
		tally->size += arena.used;
	}
	remember(module, &flow_map_kind, map);
	return FWALK_OK;
}

/* A library that fails does not end the run: walks only stop there. */
static enum fwalk_error add_all(const struct task *task,
				const struct walker_kind *kind)
{
	struct tally tally = { .start = cpu_meter() };

	module_each(module, task->view.modules) {
		enum fwalk_error error;

		if (recall(module, kind))
			continue;
		error = kind == &flow_map_kind ?
				add_flow_map(task, module, &tally) :
				add_table(task, module, kind, &tally);
		if (error == FWALK_OK)
			continue;
		if (!is_library(task, module))
			return error;
		report_notice("%s has no table for %s: %s", kind->name,
			      module->path, fwalk_error_text(error));
		remember(module, kind, &nothing);
	}
	if (tally.built || tally.from_host)
		log_tally(kind->name, &tally, task->number);
	return FWALK_OK;
}

static const void *recall_sound(const struct module *module,
				const struct walker_kind *kind)
{
	const void *thing = recall(module, kind);

	return thing == &nothing ? NULL : thing;
}

const struct fwalk_table *tables_find(const struct module *module,
				      const struct walker_kind *kind)
{
	return recall_sound(module, kind);
}

/* The entries are used again, since a task may open libraries without end. */
static void link_entries(struct walker *walker, const struct task *task)
{
	const struct fwalk_module **link = &walker->target.modules;
	struct walker_entry **entry = &walker->entries;

	module_each(module, task->view.modules) {
		struct fwalk_module wanted = {
			.table = recall_sound(module, walker->kind),
			.bias = module->bias,
			.flow_map =
				walker->has_flow_maps ?
					recall_sound(module, &flow_map_kind) :
					NULL,
		};

		if (walker->kind->needs_table ? !wanted.table :
						!wanted.flow_map)
			continue;
		if (!*entry)
			*entry = pool_take_zeroed(sizeof(**entry));
		(*entry)->module = wanted;
		*link = &(*entry)->module;
		link = &(*entry)->module.next;
		entry = &(*entry)->next;
	}
}

enum fwalk_error tables_update(struct walker *walker, const struct task *task)
{
	enum fwalk_error error = walker->kind->needs_table ?
					 add_all(task, walker->kind) :
					 FWALK_OK;

	if (walker->has_flow_maps)
		tables_insist(add_all(task, &flow_map_kind), FLOW_MAP);
	link_entries(walker, task);
	if (walker->kind->follow)
		walker->kind->follow(walker, task);
	return error;
}

void tables_insist(enum fwalk_error error, const char *name)
{
	if (error != FWALK_OK)
		report_fatal(error == FWALK_ERROR_NO_ROOM ? REPORT_PLATFORM :
							    REPORT_INPUT,
			     "cannot build the table for %s: %s", name,
			     fwalk_error_text(error));
}
