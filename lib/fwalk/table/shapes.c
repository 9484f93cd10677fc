/* Gives each distinct rule a short id, by sharing all but its size as a shape. */
#include "survey.h"

#define EMPTY UINT16_MAX

static unsigned int slot_count(const struct survey *survey)
{
	return 2 * survey->shape_room;
}

bool fwalk_shapes_open(struct survey *survey)
{
	survey->shapes = space_scratch(
		&survey->space, survey->shape_room * sizeof(struct rule));
	survey->shape_slots = space_scratch(
		&survey->space, slot_count(survey) * sizeof(uint16_t));
	return survey->shapes && survey->shape_slots;
}

void fwalk_shapes_clear(struct survey *survey)
{
	for (unsigned int i = 0; i < slot_count(survey); i++)
		survey->shape_slots[i] = EMPTY;
	survey->shape_count = 0;
	fwalk_shapes_intern(survey, &(struct rule){ .kind = RULE_NONE });
}

/* A slot that lies between sp and the CFA, so needs no check of its own. */
static bool is_plain_slot(const struct rule *rule, int16_t place)
{
	return place_kind(place) == PLACE_AT_CFA &&
	       plain_has_slot(rule->offset, place_offset(place));
}

static void classify(struct rule *rule)
{
	int16_t fp = rule->carried[0];
	bool fp_unchanged = fp == place_in_register(ISA_FP);

	if (rule->kind == RULE_FRAME && rule->base == ISA_SP &&
	    plain_has_size(rule->offset) && is_plain_slot(rule, rule->ra) &&
	    (fp_unchanged || is_plain_slot(rule, fp))) {
		rule->kind = RULE_PLAIN;
		rule->link = fp_unchanged ? 0 : place_offset(fp);
	}
}

static uint64_t hash(const struct rule *shape)
{
	const uint64_t golden = 0x9e3779b97f4a7c15;
	uint64_t places = (uint32_t)(uint16_t)shape->ra << 16 |
			  (uint16_t)shape->carried[0];

	return (places << 32 ^ (uint32_t)shape->offset ^ shape->base ^
		(uint32_t)shape->kind << 24) *
		       golden >>
	       40;
}

static bool same(const struct survey *survey, const struct rule *a,
		 const struct rule *b)
{
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (a->carried[i] != b->carried[i])
			return false;
	}
	return a->offset == b->offset && a->kind == b->kind &&
	       a->base == b->base && a->link == b->link && a->ra == b->ra;
}

rule_id fwalk_shapes_intern(struct survey *survey, const struct rule *rule)
{
	uint32_t size = (uint32_t)rule->offset & ROW_SIZE_MASK;
	struct rule shape = *rule;

	classify(&shape);
	shape.offset -= (int32_t)size;
	for (uint64_t slot = hash(&shape);; slot++) {
		uint16_t *number =
			&survey->shape_slots[slot & (slot_count(survey) - 1)];

		if (*number == EMPTY) {
			if (survey->shape_count == survey->shape_room) {
				survey->error = FWALK_ERROR_TOO_LARGE;
				return 0;
			}
			*number = (uint16_t)survey->shape_count++;
			survey->shapes[*number] = shape;
		}
		if (same(survey, &shape, &survey->shapes[*number]))
			return size << ID_SIZE_SHIFT | *number;
	}
}

struct rule fwalk_shapes_rule(const struct survey *survey, rule_id id)
{
	struct rule rule = survey->shapes[id % ID_SHAPES];

	rule.offset += (int32_t)(id >> ID_SIZE_SHIFT & ROW_SIZE_MASK);
	return rule;
}

/* Asks that the registers which a caller's `rule` reads be carried. */
void fwalk_shapes_want(struct survey *survey, const struct rule *rule)
{
	if (rule->kind < RULE_EXPRESSION)
		return;
	survey->wanted |= REG_BIT(rule->base) | place_register_bit(rule->ra) |
			  place_register_bit(rule->carried[0]);
	/* A leaf parks registers in floating-point ones, and may call outlined code. */
	for (unsigned int i = 1; i < survey->carried_count; i++)
		survey->wanted |= place_register_bit(rule->carried[i]) &
				  ~ISA_GENERAL;
	if (rule->kind == RULE_SAVED_SP)
		survey->wanted |= place_register_bit(rule->link);
}
