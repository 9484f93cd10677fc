#include "lib/verify/rows.h"

#include "lib/base/pool.h"
#include "lib/harness/tables.h"

#define PAGE_BITS 12

/* An FDE that covers some of a page. */
struct rows_link {
	struct rows_link *next;
	const struct cfi_entry *entry;
};

struct rows_index {
	struct rows_index *next;
	const struct module *module;
	struct rows_link *page[]; /* for each page of its code */
};

static size_t page_of(const struct module *module, uint64_t address)
{
	return (address - module->elf.code_low) >> PAGE_BITS;
}

static void add_section(struct rows_index *index,
			const struct fwalk_region *region, bool is_eh)
{
	const struct module *module = index->module;
	struct cfi_section section = {
		{ region->bytes, region->size, region->address,
		  .is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ },
		is_eh
	};
	struct cfi_entry entry, *kept;

	for (size_t offset = 0; cfi_next_entry(&section, &offset, &entry);) {
		/* The linker leaves 0 in the FDE of a function that it drops. */
		if (!entry.start || entry.start < module->elf.code_low ||
		    entry.end > module->elf.code_high)
			continue;
		kept = pool_take(sizeof(*kept));
		*kept = entry;
		for (size_t i = page_of(module, entry.start);
		     i <= page_of(module, entry.end - 1); i++) {
			struct rows_link *link = pool_take(sizeof(*link));

			*link = (struct rows_link){ index->page[i], kept };
			index->page[i] = link;
		}
	}
}

static const struct rows_index *index_of(struct rows *rows,
					 const struct module *module)
{
	size_t pages = page_of(module, module->elf.code_high) + 1;
	const struct fwalk_program *program;
	struct rows_index *index;

	for (index = rows->indexes; index; index = index->next)
		if (index->module == module)
			return index;
	index = pool_take_zeroed(sizeof(*index) +
				 pages * sizeof(struct rows_link *));
	index->next = rows->indexes;
	index->module = module;
	rows->indexes = index;
	if (tables_describe(&program, module) == FWALK_OK) {
		/* The FDE that is added last is found first. */
		add_section(index, &program->debug_frame, false);
		add_section(index, &program->eh_frame, true);
	}
	return index;
}

static const struct cfi_rows *
find_in(struct rows *rows, const struct module *module, uint64_t address)
{
	struct cfi_rows *current = &rows->current;

	if (rows->module != module || address < current->start ||
	    address >= current->entry.end) {
		const struct rows_link *link =
			index_of(rows, module)->page[page_of(module, address)];

		while (link && (address < link->entry->start ||
				address >= link->entry->end))
			link = link->next;
		if (!link)
			return NULL;
		cfi_rows_open(current, link->entry);
		rows->module = module;
	}
	while (address >= current->end) {
		if (!cfi_rows_next(current)) {
			rows->module = NULL;
			return NULL;
		}
	}
	return current;
}

const struct cfi_rows *rows_find(struct rows *rows, const struct view *view,
				 uint64_t pc)
{
	module_each(module, view->modules)
		if (pc >= module->code_low && pc < module->code_high)
			return find_in(rows, module, pc - module->bias);
	return NULL;
}
