#include "lib/harness/tables.h"

#include "drivers/meter.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

/* Something made from an ELF file: its description, or a walker's table. */
struct made {
	struct made *next;
	const struct elf *elf;
	const struct walker_kind *kind; /* NULL for the description */
	const void *thing;
};

static struct made *all_made;

static const void *recall(const struct elf *elf, const struct walker_kind *kind)
{
	for (const struct made *made = all_made; made; made = made->next)
		if (made->elf == elf && made->kind == kind)
			return made->thing;
	return NULL;
}

static void remember(const struct elf *elf, const struct walker_kind *kind,
		     const void *thing)
{
	struct made *made = pool_take(sizeof(*made));

	*made = (struct made){ all_made, elf, kind, thing };
	all_made = made;
}

static struct fwalk_arena free_memory(void)
{
	return (struct fwalk_arena){ .base = pool_next(), .size = pool_left() };
}

static enum fwalk_error describe(struct fwalk_program *program,
				 const void *image, size_t size)
{
	struct fwalk_arena arena = free_memory();
	enum fwalk_error error =
		fwalk_program_from_elf(program, image, size, &arena);

	if (error == FWALK_OK)
		pool_take(arena.used);
	return error;
}

enum fwalk_error tables_program(const struct fwalk_program **program,
				const struct elf *elf)
{
	static struct fwalk_program vdso;
	struct fwalk_program *fresh;
	enum fwalk_error error;

	*program = recall(elf, NULL);
	if (*program)
		return FWALK_OK;
	*program = fresh = pool_take_zeroed(sizeof(*fresh));
	error = describe(fresh, elf->bytes, elf->size);
	if (error == FWALK_OK && !vdso.code.size)
		error = describe(&vdso, vdso_file().bytes, vdso_file().size);
	fresh->next = &vdso;
	if (error == FWALK_OK)
		remember(elf, NULL, fresh);
	return error;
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
	task_log_number(task);
	log_end();
	remember(&task->elf, kind, *table);
	return FWALK_OK;
}

enum fwalk_error tables_get(const struct fwalk_table **table,
			    const struct task *task,
			    const struct walker_kind *kind)
{
	const struct fwalk_program *program;
	enum fwalk_error error;

	*table = recall(&task->elf, kind);
	if (*table)
		return FWALK_OK;
	error = tables_program(&program, &task->elf);
	return error == FWALK_OK ? build_table(table, task, kind, *program) :
				   error;
}

const struct fwalk_flow_map *tables_flow_map(const struct elf *elf)
{
	static const char name[] = "flow-map";
	const struct fwalk_program *program;
	const struct fwalk_flow_map *map;
	struct fwalk_arena arena;
	uint64_t start;

	tables_insist(tables_program(&program, elf), name);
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
