#include "lib/harness/tables.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

#define FLOW_MAP "flow-map" /* its name in the log */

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

enum fwalk_error tables_program(const struct fwalk_program **program,
				const struct module *module)
{
	struct fwalk_program *fresh;
	struct fwalk_arena arena;
	enum fwalk_error error;

	*program = recall(module, NULL);
	if (*program || !module)
		return FWALK_OK;
	*program = fresh = pool_take(sizeof(*fresh));
	arena = free_memory();
	error = fwalk_program_from_elf(fresh, module->elf.bytes,
				       module->elf.size, &arena);
	if (error != FWALK_OK)
		return error;
	pool_take(arena.used);
	remember(module, NULL, fresh);
	return tables_program(&fresh->next, module->next);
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

/* The bundle's table for this module and walker, or NULL if it has no sound one. */
static const struct fwalk_table *
find_in_bundle(const struct task *task, const struct module *module,
	       const char *walker, const struct fwalk_program *program)
{
	struct bundle_part rest = task->tables;
	const struct fwalk_table *table = NULL;
	struct bundle_table offer;

	while (!table && bundle_take_table(&rest, &offer))
		if (offer.file_size == module->elf.size &&
		    strcmp(offer.walker, walker) == 0)
			fwalk_table_load(&table, offer.table.bytes,
					 offer.table.size, &program->code);
	return table;
}

static enum fwalk_error build(const struct fwalk_table **table,
			      struct fwalk_program program,
			      const struct walker_kind *kind,
			      const struct fwalk_table *caller_table,
			      struct tally *tally)
{
	struct fwalk_arena arena = free_memory();
	enum fwalk_error error;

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
	enum fwalk_error error = tables_program(&program, module);

	if (error != FWALK_OK)
		return error;
	if (module == &task->vdso)
		caller_table = recall(&task->program, kind);
	else
		tally->eh_frame += kind->without_cfi ? 0 :
						       program->eh_frame.size;
	table = find_in_bundle(task, module, kind->name, program);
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

enum fwalk_error tables_list(const struct fwalk_module **list,
			     const struct task *task,
			     const struct walker_kind *kind)
{
	struct tally tally = { .start = cpu_meter() };

	module_each(module, task->view.modules) {
		enum fwalk_error error =
			recall(module, kind) ?
				FWALK_OK :
				add_table(task, module, kind, &tally);
		struct fwalk_module *entry;

		if (error != FWALK_OK)
			return error;
		*list = entry = pool_take(sizeof(*entry));
		*entry = (struct fwalk_module){ .table = recall(module, kind),
						.bias = module->bias };
		list = &entry->next;
	}
	if (tally.built || tally.from_host)
		log_tally(kind->name, &tally, task->number);
	return FWALK_OK;
}

static const struct fwalk_flow_map *get_flow_map(const struct task *task,
						 const struct module *module,
						 struct tally *tally)
{
	const struct fwalk_program *program;
	const struct fwalk_table *table;
	const struct fwalk_flow_map *map;
	struct fwalk_arena arena;

	tables_insist(tables_program(&program, module), FLOW_MAP);
	if (module != &task->vdso)
		tally->eh_frame += program->eh_frame.size;
	table = find_in_bundle(task, module, BUNDLE_SKID_TABLE, program);
	if (table && fwalk_flow_map_load(&map, table) == FWALK_OK) {
		tally->from_host++;
		tally->size += fwalk_table_size(table);
		return map;
	}
	arena = free_memory();
	tables_insist(fwalk_flow_map_build(&map, program, &arena), FLOW_MAP);
	count_built(tally, &arena);
	tally->size += arena.used;
	return map;
}

void tables_add_flow_maps(const struct fwalk_module **list,
			  const struct task *task)
{
	struct tally tally = { .start = cpu_meter() };
	const struct fwalk_module *old = *list;

	module_each(module, task->view.modules) {
		struct fwalk_module *entry = pool_take(sizeof(*entry));

		*entry = (struct fwalk_module){
			.table = old ? old->table : NULL,
			.bias = module->bias,
			.flow_map = get_flow_map(task, module, &tally)
		};
		old = old ? old->next : NULL;
		*list = entry;
		list = &entry->next;
	}
	log_tally(FLOW_MAP, &tally, task->number);
}

void tables_insist(enum fwalk_error error, const char *name)
{
	if (error != FWALK_OK)
		report_fatal(error == FWALK_ERROR_NO_ROOM ? REPORT_PLATFORM :
							    REPORT_INPUT,
			     "cannot build the table for %s: %s", name,
			     fwalk_error_text(error));
}
