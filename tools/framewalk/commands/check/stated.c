#include "commands/check/stated.h"

#include <elf.h>

void stated_add_row(struct stated *stated, uint64_t start,
		    const struct cfi_row *row)
{
	struct stated_function *function =
		&stated->functions.item[stated->functions.count - 1];

	if (row) {
		size_t number = intern_add(&stated->rows, row, sizeof(*row));

		row = stated->rows.entry[number].bytes;
	}
	*array_add(&function->spans) = (struct stated_span){ start, row };
}

static int compare_functions(const void *left, const void *right)
{
	const struct stated_function *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

void stated_finish(struct stated *stated)
{
	struct stated_function *all = stated->functions.item;
	size_t kept = 0;

	array_sort(&stated->functions, compare_functions);
	array_each(function, &stated->functions)
		if (!kept || function->start >= all[kept - 1].end)
			all[kept++] = *function;
	stated->functions.count = kept;
}

static int place_pc(const void *key, const void *item)
{
	const struct stated_function *function = item;
	uint64_t pc = *(const uint64_t *)key;

	return pc < function->start ? -1 : pc >= function->end;
}

const struct stated_function *stated_function_at(const struct stated *stated,
						 uint64_t pc)
{
	if (!stated->functions.count)
		return NULL;
	return bsearch(&pc, stated->functions.item, stated->functions.count,
		       sizeof(struct stated_function), place_pc);
}

const struct cfi_row *stated_row_at(const struct stated_function *function,
				    uint64_t pc)
{
	size_t low = 0, high = function->spans.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (function->spans.item[middle].start <= pc)
			low = middle + 1;
		else
			high = middle;
	}
	return low && pc < function->end ? function->spans.item[low - 1].row :
					   NULL;
}

static void read_section(struct stated *stated, const struct isa *isa,
			 const struct fwalk_program *program, bool is_eh)
{
	const struct fwalk_region *region = is_eh ? &program->eh_frame :
						    &program->debug_frame;
	struct cfi_section section = {
		{ region->bytes, region->size, region->address,
		  .is_big_endian = isa->elf_data == ELFDATA2MSB },
		is_eh
	};
	struct stated earlier = *stated;
	struct cfi_entry entry;
	struct cfi_rows rows;

	for (size_t offset = 0; cfi_next_entry(&section, &offset, &entry);) {
		earlier.functions.item = stated->functions.item;
		/* The linker leaves 0 in the FDE of a function that it drops. */
		if (!entry.start || stated_function_at(&earlier, entry.start))
			continue;
		*array_add(&stated->functions) = (struct stated_function){
			.start = entry.start,
			.end = entry.end,
			.is_signal_frame = entry.is_signal_frame,
			.has_handlers = entry.has_handlers,
		};
		for (cfi_rows_open(&rows, &entry); cfi_rows_next(&rows);)
			stated_add_row(stated, rows.start, &rows.row);
		stated_add_row(stated, rows.start, NULL);
	}
	stated_finish(stated);
}

void stated_read_cfi(struct stated *stated, const struct isa *isa,
		     const struct fwalk_program *program)
{
	stated->columns = UINT64_MAX;
	/* Where both describe a function, .eh_frame stands. */
	read_section(stated, isa, program, true);
	read_section(stated, isa, program, false);
}
