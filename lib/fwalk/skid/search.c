/* The two passes of the search, and the weighing of the histories that they find. */
#include "search.h"

/*
 * Of the many functions that a pointer may lead to, some will fit by chance. A
 * history that picks one must be borne out by this many more agreements.
 */
#define GUESS_PENALTY 32

/*
 * Once there is a history but no hope of a claim, more work can only improve the
 * guess. So the search stops with this share of its budget left.
 */
#define RESERVE_SHARE 5

/* The first pass gives up past this share of the budget, or this many guesses. */
#define FIRST_PASS_SHARE 3
#define FIRST_PASS_GUESSES 2

static void read_history(struct search *search, const struct position *position,
			 struct history *history)
{
	const uint64_t *late = search->late->entry;
	unsigned int count = 0, kept = position->path.kept;

	for (unsigned int i = position->path.inside; i != NO_POSITION;
	     i = search->positions[i].path.inside)
		history->returned[count++] =
			place_address(search->positions[i].place);
	search_spend(search, COST_OF_CANDIDATE * (2 + count));
	/* A return, then a call from the same place, changes nothing. */
	while (count && kept > 1 &&
	       history->returned[count - 1] == late[kept - 1]) {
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
		  int agreements)
{
	int score = agreements - GUESS_PENALTY * position->path.guesses;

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

static void start_pass(struct search *search, bool undoes)
{
	search->undoes = undoes;
	search->found = search->ambiguous = search->incomplete = false;
	search->seen = 0;
	search->position_count = 1;
	search_spend(search, COST_OF_PASS);
}

/*
 * The positions are a queue. Returns false as soon as evidence is needed: to choose
 * between two histories, or to cut down a search that is growing wide.
 */
static bool follow_map(struct search *search)
{
	int64_t reserve = search->budget - search->budget / FIRST_PASS_SHARE;
	unsigned int checked = 0;

	start_pass(search, false);
	for (unsigned int i = 0; i < search->position_count; i++) {
		for (; checked < search->position_count; checked++) {
			const struct position *position =
				&search->positions[checked];

			if (since_latch(search, position) >= 0)
				found(search, position, 0);
		}
		if (search->ambiguous ||
		    search->guess_count > FIRST_PASS_GUESSES ||
		    search->budget < reserve)
			return false;
		if (search_spend(search, COST_OF_POSITION) &&
		    goes_further(search, &search->positions[i]))
			fwalk_search_go_back(search, i);
	}
	return true;
}

/* The halfword of a block at which its first `count` instructions end. */
static unsigned int end_of(const struct map_block *block, unsigned int count)
{
	unsigned int halfword = block->halfwords;

	for (unsigned int i = block->length; i > count; i--)
		halfword = block_previous(block, halfword);
	return halfword;
}

/* Undoes a block, whose last instruction led to `next`. False if it cannot have run. */
static bool undo_block(struct search *search, const struct position *position,
		       uint64_t next)
{
	const struct map_block *block = position->place.block;
	struct rewinder *rewinder = &search->rewinder;
	const struct fwalk_program *program =
		search_program(search, position->place.module);
	uint64_t address = place_address(position->place);
	unsigned int halfword = end_of(block, position->ran);
	int latch = since_latch(search, position);
	bool goes_on = goes_further(search, position);

	for (int count = 0;; count++) {
		unsigned int agreements;
		struct insn insn;

		if (count == latch)
			found(search, position, rewinder->past.agreements);
		if (count >= (goes_on ? position->ran : latch))
			return goes_on;
		if (!search_spend(search, COST_OF_UNDOING))
			return false;
		halfword = block_previous(block, halfword);
		fwalk_decode_in(&insn, program, address + 2 * halfword);
		agreements = rewinder->past.agreements;
		if (!fwalk_rewind(rewinder, &insn, address + 2 * halfword, next,
				  halfword == block->sp_at ?
					  STORED(block->sp_rise) :
					  0)) {
			if (insn.count > 1)
				search_spend(
					search,
					COST_OF_REGISTER *
						(rewinder->past.agreements -
						 agreements));
			return false;
		}
		search_spend(search, COST_OF_REGISTER * (insn.count - 1u));
		next = address + 2 * halfword;
	}
}

/* Takes up the path that leads to a position. Returns where its block went. */
static uint64_t resume_path(struct search *search,
			    const struct position *position)
{
	const struct position *parent =
		&search->positions[position->path.parent];

	fwalk_rewind_resume(&search->rewinder, &parent->past);
	if (position->path.move == MOVE_DIRECT)
		return place_address(parent->place);
	fwalk_rewind_unknown_code(&search->rewinder,
				  position->path.move == MOVE_OVER_CALL);
	return NEXT_UNKNOWN;
}

static bool is_only_a_guess(const struct search *search)
{
	return search->ambiguous || (search->found && search->incomplete);
}

/* The positions are a stack, on which a block stays while paths go through it. */
static void weigh_evidence(struct search *search,
			   const struct fwalk_memory *memory,
			   const struct fwalk_regs *regs)
{
	int64_t reserve = search->budget / RESERVE_SHARE;

	start_pass(search, true);
	fwalk_rewind_start(&search->rewinder, memory, regs);
	search->positions[0].undone = false;
	while (search->position_count) {
		unsigned int number = search->position_count - 1;
		struct position *position = &search->positions[number];

		if (position->undone) {
			search->position_count--;
			continue;
		}
		if ((search->budget < reserve && is_only_a_guess(search)) ||
		    !search_spend(search, COST_OF_POSITION))
			return;
		position->undone = true;
		if (!undo_block(search, position,
				number ? resume_path(search, position) :
					 regs->pc))
			continue;
		position->past = search->rewinder.past;
		fwalk_search_go_back(search, number);
	}
}

void fwalk_search(struct search *search, const struct fwalk_memory *memory,
		  const struct fwalk_regs *regs)
{
	search->guessed_within = 0;
	search->guess_count = 0;
	search->lacks_guesses = false;
	if (!follow_map(search) && search->budget >= 0)
		weigh_evidence(search, memory, regs);
}
