/*
 * The `sframe` walker's sections: each module's own or, if it has none, one that
 * is written from the table of `exact`.
 */
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/fwalk/fwalk_sframe.h"
#include "lib/harness/tables.h"

struct section {
	struct fwalk_sframe sframe;
	const struct module *module;
	struct section *next;
};

static struct section *sections;

static void write_section(struct fwalk_region *bytes,
			  const struct fwalk_table *table)
{
	struct fwalk_arena arena = { .base = pool_next(), .size = pool_left() };

	tables_insist(fwalk_sframe_write(bytes, table, &arena), "sframe");
	pool_take(arena.used);
}

/* NULL for a library that has neither a section nor a table. */
static struct fwalk_sframe *sframe_of(const struct module *module,
				      const char *name,
				      const struct walker_kind *kind)
{
	const struct fwalk_table *table = tables_find(module, kind);
	struct elf_section own = elf_sframe(&module->elf);
	struct fwalk_region bytes = { own.sh_addr,
				      module->elf.bytes + own.sh_offset,
				      own.sh_size };
	struct section *section;
	const char *fault;
	size_t where;

	for (section = sections; section; section = section->next)
		if (section->module == module)
			return &section->sframe;
	if (!own.sh_type) {
		if (!table)
			return NULL;
		if (module->path)
			report_notice(
				"%s has no .sframe section, so one is written from its table",
				name);
		write_section(&bytes, table);
	}
	section = pool_take(sizeof(*section));
	*section = (struct section){ .module = module, .next = sections };
	sections = section;
	fault = fwalk_sframe_load(&section->sframe, &bytes, &where);
	if (fault)
		report_fatal(
			REPORT_INPUT,
			"cannot read the .sframe section of %s, at byte %lu: %s",
			name, where, fault);
	return &section->sframe;
}

static void link_sections(struct walker *walker, const struct task *task)
{
	struct fwalk_sframe *last = NULL;

	module_each(module, task->view.modules) {
		struct fwalk_sframe *sframe = sframe_of(
			module,
			module == &task->program ? "the program" : module->path,
			walker->kind);

		if (!sframe)
			continue;
		sframe->bias = module->bias;
		sframe->next = last;
		last = sframe;
	}
	walker->target.state = last;
}

WALKER_KIND(sframe, .name = "sframe", .walk = fwalk_sframe_walk,
	    .needs_table = true, .evidence = FWALK_CODE_AND_CFI,
	    .follow = link_sections);
