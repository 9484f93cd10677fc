/* Writes the layout that table.h describes. */
#include "pack.h"
#include "recipes.h"

/* The page index costs at most one word for this many rows. */
#define ROWS_PER_PAGE 2

#define UNUSED UINT16_MAX

struct layout {
	/* The stored number of each of the survey's shapes, or UNUSED. */
	uint16_t *numbers;
	unsigned int shape_count;
	unsigned int page_shift;
	size_t rows, shapes, recipes, size; /* byte offsets */
};

static bool starts_row(const struct survey *survey, size_t i)
{
	return !i || survey->cells[i].derived != survey->cells[i - 1].derived;
}

/* Numbers the shapes that are used. Returns how many rows there will be. */
static size_t number_shapes(const struct survey *survey, struct layout *layout)
{
	size_t rows = 0;

	for (unsigned int i = 0; i < survey->shape_count; i++)
		layout->numbers[i] = UNUSED;
	for (size_t i = 0; i < survey->halfwords; i++) {
		uint16_t *number =
			&layout->numbers[survey->cells[i].derived % ID_SHAPES];

		rows += starts_row(survey, i);
		if (*number == UNUSED)
			*number = (uint16_t)layout->shape_count++;
	}
	return rows;
}

static size_t page_count(const struct survey *survey, unsigned int shift)
{
	return ((2 * survey->halfwords - 1) >> shift) + 1;
}

static void plan(const struct survey *survey, struct layout *layout)
{
	size_t row_count = number_shapes(survey, layout);
	unsigned int shift = 1;

	while (shift < ROW_MAX_PAGE_SHIFT &&
	       page_count(survey, shift) * ROWS_PER_PAGE > row_count)
		shift++;
	layout->page_shift = shift;
	layout->rows = offsetof(struct fwalk_table, page) +
		       (page_count(survey, shift) + 1) * sizeof(uint32_t);
	layout->shapes = layout->rows + row_count * sizeof(uint32_t);
	layout->recipes =
		(layout->shapes +
		 layout->shape_count * shape_size(survey->carried_count) + 7) &
		~(size_t)7;
	layout->size = layout->recipes + survey->recipes->used;
}

static void write_header(struct fwalk_table *table, const struct survey *survey,
			 const struct layout *layout)
{
	const struct fwalk_region *code = &survey->program->code;
	uint32_t code_size = (uint32_t)(2 * survey->halfwords);

	table->magic = STORED(TABLE_MAGIC);
	table->version = TABLE_VERSION;
	table->word_size = sizeof(uint64_t);
	table->machine = STORED((uint16_t)ISA_ELF_MACHINE);
	table->code_hash = STORED(fwalk_hash(code->bytes, code_size));
	table->code_start = STORED(code->address);
	table->code_size = STORED(code_size);
	table->size = STORED((uint32_t)layout->size);
	table->shapes = STORED((uint32_t)layout->shapes);
	table->shape_count = STORED((uint16_t)layout->shape_count);
	table->shape_size = (uint8_t)shape_size(survey->carried_count);
	table->page_shift = (uint8_t)layout->page_shift;
	table->has_next = survey->program->next != NULL;
	table->carried_count = (uint8_t)survey->carried_count;
	for (unsigned int i = 0; i < CARRIED; i++)
		table->carried[i] = survey->carried[i];
}

static void write_rows(struct fwalk_table *table, const struct survey *survey,
		       const struct layout *layout)
{
	uint32_t page_mask = (1u << layout->page_shift) - 1;
	uint32_t *page = table->page, at = (uint32_t)layout->rows;

	for (uint32_t i = 0; i < survey->halfwords; i++) {
		rule_id id = survey->cells[i].derived;
		uint32_t offset = 2 * i, row;

		if (!(offset & page_mask))
			*page++ = STORED(at);
		if (!starts_row(survey, i))
			continue;
		row = offset << ROW_ADDRESS_SHIFT |
		      id / ID_SHAPES * ROW_SHAPES |
		      layout->numbers[id % ID_SHAPES];
		*(uint32_t *)((char *)table + at) = STORED(row);
		at += sizeof(row);
	}
	*page = STORED(at);
}

/* Field by field, since a stored shape may be shorter than a struct rule. */
static void write_shape(struct rule *shape, const struct rule *rule,
			unsigned int carried_count)
{
	shape->offset = STORED(rule->offset);
	shape->kind = rule->kind;
	shape->base = rule->base;
	shape->link = STORED(rule->link);
	shape->ra = STORED(rule->ra);
	for (unsigned int i = 0; i < carried_count; i++)
		shape->carried[i] = STORED(rule->carried[i]);
}

static void write_shapes(struct fwalk_table *table, const struct survey *survey,
			 const struct layout *layout)
{
	char *shapes = (char *)table + layout->shapes;

	for (unsigned int i = 0; i < survey->shape_count; i++) {
		if (layout->numbers[i] != UNUSED)
			write_shape(
				(void *)(shapes +
					 layout->numbers[i] *
						 shape_size(
							 survey->carried_count)),
				&survey->shapes[i], survey->carried_count);
	}
}

static void write_recipes(struct fwalk_table *table,
			  const struct recipes *recipes, uint32_t offset)
{
	for (uint32_t i = 0; i < recipes->used; i++)
		((uint8_t *)table)[offset + i] = recipes->bytes[i];
	if (recipes->used)
		table->part[TABLE_PART_RECIPES].offset = STORED(offset);
	table->part[TABLE_PART_RECIPES].size = STORED(recipes->used);
}

const struct fwalk_table *fwalk_pack(struct survey *survey,
				     enum fwalk_evidence evidence)
{
	/* No more shapes are added, so their hash table is free to be reused. */
	struct layout layout = { .numbers = survey->shape_slots };
	struct fwalk_table *table;

	plan(survey, &layout);
	if (layout.shape_count > ROW_SHAPES) {
		survey->error = FWALK_ERROR_TOO_LARGE;
		return NULL;
	}
	table = space_result(&survey->space, layout.size);
	if (!table) {
		survey->error = FWALK_ERROR_NO_ROOM;
		return NULL;
	}
	for (size_t i = 0; i < layout.size; i++)
		((char *)table)[i] = 0;
	write_header(table, survey, &layout);
	table->knows_code = evidence != FWALK_CFI_ALONE;
	write_rows(table, survey, &layout);
	write_shapes(table, survey, &layout);
	write_recipes(table, survey->recipes, (uint32_t)layout.recipes);
	table->checksum = STORED(table_checksum(table));
	return table;
}

bool fwalk_table_attach(const struct fwalk_table *table, enum table_part part,
			const struct fwalk_arena *arena)
{
	size_t start = (uintptr_t)table - (uintptr_t)arena->base;
	struct fwalk_table *grown = (void *)((char *)arena->base + start);
	size_t size = arena->used - start;

	if (size > UINT32_MAX)
		return false;
	grown->part[part].offset = table->size;
	grown->part[part].size = STORED((uint32_t)size - STORED(table->size));
	grown->size = STORED((uint32_t)size);
	grown->checksum = STORED(table_checksum(grown));
	return true;
}
