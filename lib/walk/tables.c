#include "lib/walk/tables.h"

#include "drivers/meter.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

static struct fwalk_program program;
static const struct fwalk_table *tables[FWALK_CFI_ALONE + 1];

struct build {
	struct fwalk_arena arena;
	uint64_t start;
};

static struct fwalk_arena free_memory(void)
{
	return (struct fwalk_arena){ .base = pool_next(), .size = pool_left() };
}

static enum fwalk_error begin(struct build *build, const struct elf *elf)
{
	static bool described;

	if (!described) {
		struct fwalk_arena arena = free_memory();
		enum fwalk_error error = fwalk_program_from_elf(
			&program, elf->bytes, elf->size, &arena);

		if (error != FWALK_OK)
			return error;
		pool_take(arena.used);
		described = true;
	}
	*build = (struct build){ free_memory(), cpu_meter() };
	return FWALK_OK;
}

static void finish(const struct build *build, const char *name, size_t size)
{
	uint64_t instructions = meter_since(build->start);

	pool_take(build->arena.used);
	log_begin("table");
	log_put_word("name", name);
	log_put_number("size", size);
	log_put_number("peak", build->arena.peak);
	log_put_number("eh_frame", program.eh_frame.size);
	if (meter.exact)
		log_put_number("instructions", instructions);
	log_end();
}

enum fwalk_error tables_get(const struct fwalk_table **table,
			    const struct elf *elf, enum fwalk_evidence evidence,
			    const char *name)
{
	enum fwalk_error error;
	struct build build;

	*table = tables[evidence];
	if (*table)
		return FWALK_OK;
	error = begin(&build, elf);
	if (error == FWALK_OK)
		error = fwalk_table_build(table, &program, evidence,
					  &build.arena);
	if (error == FWALK_OK) {
		finish(&build, name, fwalk_table_size(*table));
		tables[evidence] = *table;
	}
	return error;
}

const struct fwalk_flow_map *tables_flow_map(const struct elf *elf)
{
	static const char name[] = "flow-map";
	const struct fwalk_flow_map *map;
	struct build build = { 0 };

	tables_insist(begin(&build, elf), name);
	tables_insist(fwalk_flow_map_build(&map, &program, &build.arena), name);
	finish(&build, name, build.arena.used);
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
