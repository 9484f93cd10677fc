#include "lib/harness/tables.h"

#include "drivers/meter.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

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

/* Takes the memory of what was built, and opens its record. */
static void begin_record(const char *name, const struct fwalk_program *program,
			 const struct fwalk_arena *arena, size_t size,
			 uint64_t start)
{
	uint64_t instructions = meter_since(start);

	pool_take(arena->used);
	log_begin("table");
	log_put_word("name", name);
	log_put_number("size", size);
	log_put_number("peak", arena->peak);
	log_put_number("eh_frame", program->eh_frame.size);
	if (meter.exact)
		log_put_number("instructions", instructions);
}

static enum fwalk_error build_table(const struct fwalk_table **table,
				    const struct task *task,
				    const struct walker_kind *kind,
				    struct fwalk_program program)
{
	struct fwalk_arena arena = free_memory();
	uint64_t start = cpu_meter();
	enum fwalk_error error;

	if (kind->without_cfi)
		program.eh_frame = program.debug_frame =
			(struct fwalk_region){ 0 };
	error = fwalk_table_build(table, &program, kind->evidence, &arena);
	if (error != FWALK_OK)
		return error;
	begin_record(kind->name, &program, &arena, fwalk_table_size(*table),
		     start);
	log_put_task(task->number);
	log_end();
	remember(&task->program, kind, *table);
	return FWALK_OK;
}

enum fwalk_error tables_get(const struct fwalk_table **table,
			    const struct task *task,
			    const struct walker_kind *kind)
{
	const struct fwalk_program *program;
	enum fwalk_error error;

	*table = recall(&task->program, kind);
	if (*table)
		return FWALK_OK;
	error = tables_program(&program, &task->program);
	return error == FWALK_OK ? build_table(table, task, kind, *program) :
				   error;
}

const struct fwalk_flow_map *tables_flow_map(const struct module *module)
{
	static const char name[] = "flow-map";
	const struct fwalk_program *program;
	const struct fwalk_flow_map *map;
	struct fwalk_arena arena;
	uint64_t start;

	tables_insist(tables_program(&program, module), name);
	arena = free_memory();
	start = cpu_meter();
	tables_insist(fwalk_flow_map_build(&map, program, &arena), name);
	begin_record(name, program, &arena, arena.used, start);
	log_end();
	return map;
}

void tables_insist(enum fwalk_error error, const char *name)
{
	if (error != FWALK_OK)
		report_fatal(error == FWALK_ERROR_NO_ROOM ? REPORT_PLATFORM :
							    REPORT_INPUT,
			     "cannot build the table for %s: %s", name,
			     fwalk_error_text(error));
}
