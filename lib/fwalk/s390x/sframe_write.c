/*
 * Writes SFrame from a table. A rule that the format cannot hold gets no FDE, so
 * that a walk stops there and does not go wrong.
 */
#include "arena.h"
#include "lookup.h"
#include "sframe_format.h"

/*
 * A table does not say where functions begin. So an FDE is a run of at most this
 * many FREs, which a reader scans in about the time of a usual function's.
 */
#define MOST_FRES 8
#define MOST_WORDS 6

struct fre {
	uint32_t start; /* in the table's code */
	int32_t offset;
	const struct rule *shape;
};

/* It runs twice: to measure, with no `bytes`, and then to write. */
struct writer {
	const struct fwalk_table *table;
	uint8_t *bytes;
	uint64_t address;
	size_t fres_start, size; /* offsets in the section */
	uint32_t fde_count, fre_count;
	struct fre pending[MOST_FRES]; /* of the next FDE */
	unsigned int pending_count;
};

static struct fre fre_at(const struct fwalk_table *table, uint32_t start)
{
	uint32_t row = find_row(table, start);
	const struct rule *shape = row_shape(table, row);

	return (struct fre){ start, row_offset(row, shape), shape };
}

static const char *obstacle(const struct fre *fre)
{
	const struct rule *shape = fre->shape;
	enum rule_kind kind = rule_kind(shape);

	if (kind == RULE_NONE)
		return NULL;
	/*
	 * In a function that has saved ra, the bytes only look like a trampoline.
	 * After clone, SFrame can have the parent's rule.
	 */
	if (shape->kind & RULE_NEAR_TRAMPOLINE &&
	    !(kind == RULE_FRAME && shape->link) &&
	    (kind < RULE_FRAME || place_kind(STORED(shape->ra)) < PLACE_AT_CFA))
		return "signal-frame";
	if (shape->kind & RULE_BY_HAND && !(shape->kind & RULE_ENDS_CALL))
		return "call-by-hand";
	if (kind == RULE_END)
		return NULL;
	if (kind == RULE_RESUME || kind == RULE_FORWARD)
		return "jump";
	if (kind == RULE_UNDEFINED)
		return "lost-register";
	if (kind < RULE_FRAME)
		return "expression";
	if (kind == RULE_INDIRECT || fre->offset % CFA_OFFSET_UNIT ||
	    (kind == RULE_SAVED_SP &&
	     STORED(shape->link) != (ISA_USUAL_SP_SLOT | PLACE_AT_CFA)))
		return "saved-sp";
	if (place_kind(STORED(shape->ra)) == PLACE_LOST ||
	    place_kind(STORED(shape->carried[0])) == PLACE_LOST)
		return "lost-register";
	return NULL;
}

const char *fwalk_sframe_obstacle(const struct fwalk_table *table,
				  uint64_t address)
{
	uint64_t offset = address - STORED(table->code_start);
	struct fre fre;

	if (offset >= STORED(table->code_size))
		return NULL;
	fre = fre_at(table, (uint32_t)offset & ~1u);
	return obstacle(&fre);
}

/* Whether SFrame says the same of both. A table's rules say more. */
static bool is_same(const struct fre *a, const struct fre *b)
{
	bool a_ends = rule_kind(a->shape) == RULE_END;
	bool b_ends = rule_kind(b->shape) == RULE_END;

	if (a_ends || b_ends)
		return a_ends == b_ends;
	return a->offset == b->offset && a->shape->base == b->shape->base &&
	       a->shape->ra == b->shape->ra &&
	       a->shape->carried[0] == b->shape->carried[0];
}

static bool is_default_place(int16_t place, unsigned int reg)
{
	return place == place_in_register(reg) ||
	       (place_kind(place) == PLACE_AT_CFA && place_offset(place));
}

static bool needs_flexible(const struct rule *shape)
{
	return rule_kind(shape) != RULE_END &&
	       ((shape->base != ISA_SP && shape->base != ISA_FP) ||
		!is_default_place(STORED(shape->ra), ISA_RA) ||
		!is_default_place(STORED(shape->carried[0]), ISA_FP));
}

struct words {
	int32_t word[MOST_WORDS];
	unsigned int count;
	unsigned int size; /* as a logarithm */
};

static void add_word(struct words *words, int32_t word)
{
	words->word[words->count++] = word;
	while (word != sign_extend((uint64_t)word, 8u << words->size))
		words->size++;
}

static void add_register(struct words *words, unsigned int reg, int32_t flags)
{
	int32_t number = 0;

	while (isa_dwarf_register((uint64_t)number) !=
	       (int)(reg % FWALK_REGISTERS))
		number++;
	add_word(words,
		 number << CONTROL_REGISTER_SHIFT | CONTROL_REGISTER | flags);
}

static void add_place(struct words *words, const struct rule *shape,
		      int16_t place, bool is_flexible)
{
	if (place_kind(place) == PLACE_REGISTER) {
		add_register(words, place_register(place), 0);
		add_word(words, 0);
		return;
	}
	if (place_kind(place) == PLACE_AT_BASE)
		add_register(words, shape->base, CONTROL_DEREF);
	else if (is_flexible)
		add_word(words, CONTROL_DEREF);
	add_word(words, place_offset(place));
}

static void encode(struct words *words, const struct fre *fre, bool is_flexible)
{
	const struct rule *shape = fre->shape;
	int16_t ra = STORED(shape->ra), fp = STORED(shape->carried[0]);
	bool has_fp = fp != place_in_register(ISA_FP);

	words->count = words->size = 0;
	if (rule_kind(shape) == RULE_END)
		return;
	if (is_flexible)
		add_register(words, shape->base, 0);
	add_word(words, fre->offset / CFA_OFFSET_UNIT -
				ISA_CFA_BIAS / CFA_OFFSET_UNIT);
	if (ra != place_in_register(ISA_RA))
		add_place(words, shape, ra, is_flexible);
	else if (has_fp)
		add_word(words, 0);
	if (has_fp)
		add_place(words, shape, fp, is_flexible);
}

static void put(struct writer *writer, uint32_t number, unsigned int size)
{
	for (; size--; writer->size++)
		if (writer->bytes)
			writer->bytes[writer->size] =
				(uint8_t)(number >> 8 * size);
}

static void put_fre(struct writer *writer, const struct fre *fre,
		    unsigned int offset_size, bool is_flexible)
{
	struct words words;

	encode(&words, fre, is_flexible);
	put(writer, fre->start - writer->pending[0].start, 1u << offset_size);
	put(writer,
	    words.size << FRE_SIZE_SHIFT | words.count << FRE_COUNT_SHIFT |
		    (fre->shape->base == ISA_SP ? FRE_BASE_IS_SP : 0),
	    1);
	for (unsigned int i = 0; i < words.count; i++)
		put(writer, (uint32_t)words.word[i], 1u << words.size);
	writer->fre_count++;
}

static void put_index(struct writer *writer, uint32_t start, uint32_t size)
{
	size_t at = sizeof(struct sframe_header) +
		    writer->fde_count++ * sizeof(struct sframe_fde_v3);
	int64_t distance = (int64_t)(STORED(writer->table->code_start) + start -
				     writer->address - at);
	uint32_t fre_off = (uint32_t)(writer->size - writer->fres_start);

	if (writer->bytes)
		*(struct sframe_fde_v3 *)(writer->bytes + at) =
			(struct sframe_fde_v3){ STORED(distance), STORED(size),
						STORED(fre_off) };
}

/* Makes an FDE of the pending FREs, if there are any. */
static void put_fde(struct writer *writer, uint32_t end)
{
	unsigned int count = writer->pending_count, offset_size = 0;
	bool is_flexible = false;
	uint32_t size;

	if (!count)
		return;
	size = end - writer->pending[0].start;
	while ((uint64_t)size >> (8u << offset_size))
		offset_size++;
	for (unsigned int i = 0; i < count; i++)
		is_flexible |= needs_flexible(writer->pending[i].shape);
	put_index(writer, writer->pending[0].start, size);
	/* A struct sframe_attributes. */
	put(writer, count, 2);
	put(writer, offset_size, 1);
	put(writer, is_flexible ? SFRAME_FDE_TYPE_FLEX : 0, 1);
	put(writer, 0, 1);
	for (unsigned int i = 0; i < count; i++)
		put_fre(writer, &writer->pending[i], offset_size, is_flexible);
	writer->pending_count = 0;
}

static void put_all(struct writer *writer)
{
	uint32_t end = STORED(writer->table->code_size);

	writer->size = writer->fres_start;
	writer->fde_count = writer->fre_count = writer->pending_count = 0;
	for (uint32_t at = 0; at < end; at += 2) {
		struct fre fre = fre_at(writer->table, at);
		unsigned int count = writer->pending_count;

		if (rule_kind(fre.shape) == RULE_NONE || obstacle(&fre)) {
			put_fde(writer, at);
		} else if (!count ||
			   !is_same(&writer->pending[count - 1], &fre)) {
			if (count == MOST_FRES)
				put_fde(writer, at);
			writer->pending[writer->pending_count++] = fre;
		}
	}
	put_fde(writer, end);
}

static void put_header(struct writer *writer)
{
	uint32_t fre_len = (uint32_t)(writer->size - writer->fres_start);
	uint32_t freoff =
		(uint32_t)(writer->fres_start - sizeof(struct sframe_header));

	*(struct sframe_header *)writer->bytes = (struct sframe_header){
		.magic = STORED((uint16_t)SFRAME_MAGIC),
		.version = 3,
		.flags = SFRAME_F_FDE_SORTED | SFRAME_F_FDE_FUNC_START_PCREL,
		.abi_arch = SFRAME_ABI_S390X_ENDIAN_BIG,
		.num_fdes = STORED(writer->fde_count),
		.num_fres = STORED(writer->fre_count),
		.fre_len = STORED(fre_len),
		.freoff = STORED(freoff),
	};
}

enum fwalk_error fwalk_sframe_write(struct fwalk_region *section,
				    const struct fwalk_table *table,
				    struct fwalk_arena *arena)
{
	struct space space = space_open(arena);
	struct writer writer;

	writer.table = table;
	writer.address = section->address;
	writer.bytes = NULL;
	writer.fres_start = 0;
	put_all(&writer);
	writer.fres_start = sizeof(struct sframe_header) +
			    writer.fde_count * sizeof(struct sframe_fde_v3);
	writer.bytes = space_result(&space, writer.fres_start + writer.size);
	if (!writer.bytes)
		return FWALK_ERROR_NO_ROOM;
	put_all(&writer);
	put_header(&writer);
	space_keep(&space);
	section->bytes = writer.bytes;
	section->size = writer.size;
	return FWALK_OK;
}
