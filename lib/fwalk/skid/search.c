/* Tries each way backward in turn, and weighs the histories that it finds. */
#include "search.h"

/*
 * Of the many functions that a pointer may lead to, some will fit by chance. A
 * history that picks one must be borne out by this many more agreements.
 */
#define GUESS_PENALTY 32

static void read_history(const struct search *search,
			 const struct position *position,
			 struct history *history)
{
	const struct fwalk_chain *late = search->late;
	unsigned int count = 0, kept = position->kept;

	for (unsigned int i = position->returned; i;
	     i = search->returns[i].older)
		history->returned[count++] = search->returns[i].to;
	/* A return, then a call from the same place, changes nothing. */
	while (count && kept > 1 &&
	       history->returned[count - 1] ==
		       map_place(search->map, late->entry[kept - 1])) {
		count--;
		kept--;
	}
	history->returned_count = count;
	history->kept = kept;
}

static bool same_callers(const struct history *a, const struct history *b)
{
	if (a->kept != b->kept || a->returned_count != b->returned_count)
		return false;
	for (unsigned int i = 0; i < a->returned_count; i++) {
		if (a->returned[i] != b->returned[i])
			return false;
	}
	return true;
}

/* Of several histories, the best is the one that the most evidence bears out. */
static void found(struct search *search, const struct position *position,
		  const struct past *past)
{
	int score = past->agreements - GUESS_PENALTY * position->guesses;

	if (search->found) {
		read_history(search, position, &search->other);
		search->ambiguous |=
			!same_callers(&search->best, &search->other);
		if (score <= search->best.score)
			return;
	}
	search->found = true;
	read_history(search, position, &search->best);
	search->best.score = score;
}

/* Takes one step back. Returns false if the evidence is against it. */
static bool take(struct search *search, const struct choice *choice,
		 struct position *position, struct past *past)
{
	const struct fwalk_region *code = &search->map->code;
	const struct link *sp = NULL;
	struct insn insn;

	fwalk_decode(&insn, code, code->address + choice->from);
	if (insn.count > 1 || insn.reg == ISA_SP)
		sp = map_find(search->map, choice->from, WAY_SP);
	if (!fwalk_rewind(past, &search->rewinder, &insn,
			  code->address + choice->from,
			  code->address + position->at,
			  sp ? (int32_t)sp->other : SP_RISE_UNKNOWN))
		return false;

	position->depth++;
	if (choice->move == MOVE_INTO_GUESS)
		position->guesses++;
	if (choice->move == MOVE_INTO_CALLEE ||
	    choice->move == MOVE_INTO_GUESS) {
		search->returns[position->depth] =
			(struct undone_return){ position->at,
						position->returned };
		position->returned = position->depth;
	} else if (choice->move == MOVE_TO_CALLER && position->returned) {
		position->returned = search->returns[position->returned].older;
	} else if (choice->move == MOVE_TO_CALLER) {
		position->kept++;
	}
	position->at = choice->from;
	return true;
}

/* Looks at a new position. Returns whether any way leads on from it. */
static bool arrive(struct search *search, const struct position *position,
		   const struct past *past)
{
	unsigned int before = search->choice_count;
	struct fork *fork = &search->forks[position->depth];

	if (position->at == search->latch)
		found(search, position, past);
	if (position->depth == search->bound)
		return false;
	fwalk_search_list_choices(search, position, past);
	if (search->choice_count > before + 1) {
		fork->position = *position;
		fwalk_rewind_copy(&fork->past, past);
	}
	return search->choice_count > before;
}

void fwalk_search(struct search *search, const struct fwalk_memory *memory,
		  const struct fwalk_regs *regs)
{
	struct position position = { .at = map_place(search->map, regs->pc),
				     .kept = 1 };
	struct past past;
	bool on_path;

	search->rewinder.memory = memory;
	search->budget = SEARCH_BUDGET;
	search->choice_count = 0;
	search->found = search->ambiguous = search->incomplete = false;
	search->reach = REACH_UNKNOWN;
	if (position.at == MAP_NOWHERE || search->latch == MAP_NOWHERE)
		return;
	fwalk_rewind_start(&past, regs);
	on_path = arrive(search, &position, &past);
	while (search->choice_count && search->budget > 0) {
		struct choice choice = search->choices[--search->choice_count];

		search->budget -= COST_OF_UNDOING;
		if (!on_path) {
			position = search->forks[choice.depth].position;
			fwalk_rewind_copy(&past,
					  &search->forks[choice.depth].past);
		}
		on_path = take(search, &choice, &position, &past) &&
			  arrive(search, &position, &past);
	}
	search->incomplete |= search->budget <= 0;
}
