/* Writes the recipes of a table, in the form that recipe.h describes. */
#ifndef FWALK_RECIPES_H
#define FWALK_RECIPES_H

#include "cfi.h"

#define RECIPE_BUCKETS 251

struct recipes {
	uint32_t used; /* by those that are finished */
	uint32_t end; /* of the one that is being written */
	uint32_t room;
	bool overflowed;
	/* By hash, the latest recipe's position plus one. Equal ones are shared. */
	uint32_t latest[RECIPE_BUCKETS];
	uint8_t bytes[];
};

bool fwalk_recipes_open(struct survey *survey);
/* Between runs: makes more room if the last one lacked it, and says so. */
bool fwalk_recipes_grow(struct survey *survey);
void fwalk_recipes_clear(struct survey *survey);

/*
 * Each makes `rule` a RULE_EXPRESSION, or RULE_UNSUPPORTED if there is no room.
 * Its `base` and places stay, to tell the builder which registers it reads.
 */
void fwalk_recipe_from_row(struct survey *survey, struct rule *rule,
			   const struct row *row, bool interrupts);
/* The CFA lies `vectors` times vlenb higher than the rule says. */
void fwalk_recipe_from_rule(struct survey *survey, struct rule *rule,
			    int64_t vectors, bool interrupts);

#endif
