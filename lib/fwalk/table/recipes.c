/* Turns the rows and rules that need it into DWARF expressions. */
#include "recipes.h"
#include "recipe.h"

/* Recipes lie at multiples of this, so that their rules share one shape. */
#define ALIGNMENT 8

/* Few programs have many recipes. One that has is surveyed again with more room. */
#define FIRST_ROOM 2048
#define GROWTH 8
#define MAX_ROOM (1u << 29)

static bool open_with(struct survey *survey, uint32_t room)
{
	survey->recipes =
		space_scratch(&survey->space, sizeof(struct recipes) + room);
	if (survey->recipes)
		survey->recipes->room = room;
	return survey->recipes;
}

bool fwalk_recipes_open(struct survey *survey)
{
	return open_with(survey, FIRST_ROOM + (uint32_t)survey->halfwords / 64 *
						      ALIGNMENT);
}

bool fwalk_recipes_grow(struct survey *survey)
{
	uint32_t room = survey->recipes->room;

	if (!survey->recipes->overflowed || survey->error)
		return false;
	if (room >= MAX_ROOM)
		survey->error = FWALK_ERROR_TOO_LARGE;
	else if (!open_with(survey, GROWTH * room))
		survey->error = FWALK_ERROR_NO_ROOM;
	return !survey->error;
}

void fwalk_recipes_clear(struct survey *survey)
{
	survey->recipes->overflowed = false;
	survey->recipes->used = 0;
	for (unsigned int i = 0; i < RECIPE_BUCKETS; i++)
		survey->recipes->latest[i] = 0;
}

/* Past the room it only counts, so that the check can come at the end. */
static void put(struct recipes *recipes, uint64_t byte)
{
	if (recipes->end < recipes->room)
		recipes->bytes[recipes->end] = (uint8_t)byte;
	recipes->end++;
}

/* In signed LEB128, which also serves as unsigned for a positive number. */
static void put_number(struct recipes *recipes, int64_t number)
{
	for (; number < -64 || number > 63; number >>= 7)
		put(recipes, (uint64_t)number | 0x80);
	put(recipes, (uint64_t)number & 0x7f);
}

static void put_sum(struct recipes *recipes, int reg, int64_t offset)
{
	unsigned int number = 0;

	if (reg == TERM_CFA) {
		put(recipes, DW_OP_consts);
		put_number(recipes, offset);
		put(recipes, DW_OP_plus);
		return;
	}
	while (number < FWALK_REGISTERS - 1 &&
	       isa_dwarf_register(number) != reg)
		number++;
	put(recipes, DW_OP_breg0 + number);
	put_number(recipes, offset);
}

static void begin(struct recipes *recipes, bool interrupts)
{
	recipes->end = recipes->used;
	put(recipes, interrupts ? RECIPE_INTERRUPTS : 0);
}

/* Returns where its expression starts. */
static uint32_t begin_step(struct recipes *recipes, unsigned int what)
{
	put(recipes, what);
	put(recipes, 0);
	return recipes->end;
}

static void end_step(struct recipes *recipes, uint32_t start)
{
	if (start <= recipes->room)
		recipes->bytes[start - 1] = (uint8_t)(recipes->end - start);
}

static void put_step(struct recipes *recipes, unsigned int what,
		     const struct column *column)
{
	uint32_t start;

	if (column->how < IS_SUM)
		return;
	start = begin_step(recipes, what);
	if (column->how == IS_SUM || column->how == AT_SUM)
		put_sum(recipes, column->reg, column->offset);
	for (unsigned int i = 0; i < column->size; i++)
		put(recipes, column->expression[i]);
	if (column->how == AT_SUM || column->how == AT_EXPRESSION)
		put(recipes, DW_OP_deref);
	end_step(recipes, start);
}

static bool is_repeated(const struct recipes *recipes, uint32_t earlier)
{
	for (uint32_t at = recipes->used; at < recipes->end; at++) {
		if (recipes->bytes[at] != recipes->bytes[earlier++])
			return false;
	}
	return true;
}

static void finish(struct survey *survey, struct rule *rule)
{
	struct recipes *recipes = survey->recipes;
	uint32_t *latest;

	while (recipes->end % ALIGNMENT)
		put(recipes, 0);
	recipes->overflowed |= recipes->end > recipes->room;
	if (recipes->overflowed ||
	    !survey_spend(survey, (recipes->end - recipes->used) / ALIGNMENT)) {
		*rule = (struct rule){ .kind = RULE_UNSUPPORTED };
		return;
	}
	latest = &recipes->latest[fwalk_hash(recipes->bytes + recipes->used,
					     recipes->end - recipes->used) %
				  RECIPE_BUCKETS];
	if (!*latest || !is_repeated(recipes, *latest - 1)) {
		*latest = recipes->used + 1;
		recipes->used = recipes->end;
	}
	rule->kind = RULE_EXPRESSION;
	rule->offset = (int32_t)(*latest - 1);
	rule->link = 0;
}

void fwalk_recipe_from_row(struct survey *survey, struct rule *rule,
			   const struct row *row, bool interrupts)
{
	struct recipes *recipes = survey->recipes;

	begin(recipes, interrupts);
	put_step(recipes, RECIPE_CFA, &row->cfa);
	for (unsigned int i = 0; i < survey->carried_count; i++)
		put_step(recipes, i, &row->column[i]);
	put_step(recipes, RECIPE_SP, &row->column[SP_COLUMN]);
	put_step(recipes, RECIPE_PC, &row->column[RETURN_COLUMN]);
	finish(survey, rule);
}

static void put_place(struct recipes *recipes, unsigned int what,
		      const struct rule *rule, int16_t place)
{
	struct column column = { .how = AT_SUM, .offset = place_offset(place) };

	if (place_kind(place) == PLACE_LOST)
		return;
	if (place_kind(place) == PLACE_REGISTER)
		column =
			(struct column){ .how = IS_SUM,
					 .reg = (int8_t)place_register(place) };
	else
		column.reg = place_kind(place) == PLACE_AT_CFA ?
				     TERM_CFA :
				     (int8_t)rule->base;
	put_step(recipes, what, &column);
}

static void put_cfa(struct recipes *recipes, const struct rule *rule,
		    int64_t vectors)
{
	uint32_t start = begin_step(recipes, RECIPE_CFA);

	if (rule->kind == RULE_INDIRECT) {
		put_sum(recipes, rule->base, rule->link);
		put(recipes, DW_OP_deref);
		put_sum(recipes, TERM_CFA, rule->offset);
	} else {
		put_sum(recipes, rule->base, rule->offset);
	}
	if (vectors) {
		put(recipes, DW_OP_regx);
		put_number(recipes, (int64_t)ISA_DWARF_VLENB);
		put(recipes, DW_OP_consts);
		put_number(recipes, vectors);
		put(recipes, DW_OP_mul);
		put(recipes, DW_OP_plus);
	}
	end_step(recipes, start);
}

void fwalk_recipe_from_rule(struct survey *survey, struct rule *rule,
			    int64_t vectors, bool interrupts)
{
	struct recipes *recipes = survey->recipes;

	begin(recipes, interrupts);
	put_cfa(recipes, rule, vectors);
	for (unsigned int i = 0; i < survey->carried_count; i++)
		put_place(recipes, i, rule, rule->carried[i]);
	put_place(recipes, RECIPE_PC, rule, rule->ra);
	finish(survey, rule);
}
