/*
 * The rules that few programs have: those of thunks, and recipes. A walk reaches
 * them only through its target's `extras`, so that firmware need not link them.
 */
#ifndef FWALK_EXACT_EXTRAS_H
#define FWALK_EXACT_EXTRAS_H

#include "exact_rule.h"
#include "reader.h"

/* Follows a RULE_FORWARD to the caller. */
enum fwalk_stop fwalk_exact_forward(struct walk *walk, const struct rule *shape,
				    struct lookup *found);

/* Follows a RULE_EXPRESSION to the caller. */
enum fwalk_stop fwalk_exact_recipe(struct walk *walk,
				   const struct lookup *found);

/* The stack starts with `*cfa`, or empty if that is NULL. GO_ON is success. */
enum fwalk_stop fwalk_exact_evaluate(const struct walk *walk,
				     struct reader expression,
				     const uint64_t *cfa, uint64_t *result);

#endif
