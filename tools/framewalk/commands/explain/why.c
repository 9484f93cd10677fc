/*
 * One sentence on why a walk went wrong. It says what the walker did at its
 * first mistake, which of its reads misled it, and how the frame there differs
 * from the textbook's. All of it comes from the reads and the machine's state,
 * so it serves a walker that we have never seen.
 */

#include "base/phrase.h"
#include "commands/explain/state.h"

/* A link is followed by reading this near to it, on either ISA. */
#define REACH_BELOW 16
#define REACH_ABOVE 168

struct mistake {
	struct model_state *state;
	const struct model_step *step;
	const struct model_walk *walk;
	size_t entry; /* the first that is wrong, or absent */
	bool skips; /* it is right for a frame further out */
	bool repeats; /* it is right by chance, being a stale copy */
	bool by_memory; /* no register gave an entry, whatever was read */
	/* The read that gave it, and how many reads can have led to it. */
	const struct model_read *source;
	size_t read_count;
};

static const char *link_name(const struct mistake *mistake)
{
	const struct convention *convention = mistake->state->convention;

	return convention->register_name[convention->link];
}

static const struct model_slot *slot_read(const struct mistake *mistake,
					  const struct model_read *read)
{
	return read && !*read->name && read->is_word ?
		       slots_find(mistake->state, read->address) :
		       NULL;
}

/* Finds where the entry came from, among the reads from `first` on. */
static const struct model_read *find_source(const struct mistake *mistake,
					    size_t first)
{
	const struct model_walk *walk = mistake->walk;
	uint64_t address = walk->chain[mistake->entry].address;
	const struct model_read *found = NULL;

	for (size_t i = 0; i < walk->read_count; i++) {
		const struct model_read *read = &walk->read[i];

		if (read->value != address || read->failed)
			continue;
		if (mistake->by_memory && *read->name)
			continue;
		if (mistake->entry == 1 && *read->name)
			return read;
		if (!found && i >= first)
			found = read;
	}
	return found;
}

/* In a recursion, a skipped or repeated frame shows only in which slot was read. */
static void find_mistake(struct mistake *mistake)
{
	const struct model_step *step = mistake->step;
	const struct model_walk *walk = mistake->walk;
	size_t first = 0;

	for (mistake->entry = 1; mistake->entry < walk->chain_count;
	     mistake->entry++) {
		size_t entry = mistake->entry;
		const struct model_read *source = find_source(mistake, first);
		const struct model_slot *slot = slot_read(mistake, source);
		bool is_true = entry < step->frame_count &&
			       walk->chain[entry].address ==
				       step->frame[entry].pc;
		bool is_return = slot && slot->live &&
				 slot->kind == MODEL_SLOT_RETURN_ADDRESS;

		if (source && !*source->name)
			first = (size_t)(source - walk->read) + 1;
		mistake->skips = is_return && slot->owner >= (int)entry;
		mistake->repeats = is_true && slot && !slot->live &&
				   text_equal(walk->verdict, "extra");
		if (mistake->skips || mistake->repeats || !is_true) {
			mistake->source = source;
			mistake->read_count = source && !*source->name ?
						      first :
						      walk->read_count;
			return;
		}
	}
	mistake->read_count = walk->read_count;
}

static const char *what_it_did(const struct mistake *mistake)
{
	const struct model_step *step = mistake->step;
	const struct model_walk *walk = mistake->walk;
	size_t entry = mistake->entry;
	const char *last = step->frame[entry - 1].function;

	if (entry == walk->chain_count)
		return phrase("It stops after %s", last);
	if (entry >= step->frame_count)
		return phrase("It goes on past %s, the outermost frame", last);
	if (mistake->repeats)
		return phrase("It lists %s once too often",
			      step->frame[entry].function);
	if (mistake->skips)
		return phrase("It skips %s", step->frame[entry].function);
	return phrase("It lists %s where %s belongs", walk->chain[entry].place,
		      step->frame[entry].place);
}

static bool is_followed(const struct mistake *mistake, size_t index)
{
	const struct model_walk *walk = mistake->walk;
	uint64_t value = walk->read[index].value;

	for (size_t i = index + 1; i < mistake->read_count; i++)
		if (!*walk->read[i].name &&
		    walk->read[i].address - value + REACH_BELOW <=
			    REACH_BELOW + REACH_ABOVE)
			return true;
	return false;
}

/* Whether an earlier read pointed just above it, as s0 does to a saved s0. */
static bool stands_for_link(const struct mistake *mistake, size_t index)
{
	const struct model_read *read = mistake->walk->read;

	for (size_t i = 0; i < index; i++)
		if (read[i].value == read[index].address + REACH_BELOW)
			return !mistake->state->convention->save_area;
	return false;
}

static bool is_frame_word(const struct mistake *mistake, size_t index,
			  const struct model_slot *slot)
{
	if (slot->kind == MODEL_SLOT_SAVED_REGISTER &&
	    stands_for_link(mistake, index))
		return false;
	return slot->live && slot->kind != MODEL_SLOT_LOCAL &&
	       slot->kind != MODEL_SLOT_ARGUMENT &&
	       slot->kind != MODEL_SLOT_OTHER;
}

static const char *misread(const struct model_read *read, const char *role)
{
	return phrase("it took the word at 0x%" PRIx64 " (%s) for %s",
		      read->address, read->label, role);
}

static const char *misread_register(const struct mistake *mistake,
				    const char *name, uint64_t value)
{
	const char *function = mistake->step->frame[0].function;
	const struct code_info *code = model_code(mistake->state, value, true);

	if (text_equal(code->function, function))
		return phrase(
			"it trusted %s, which is left over from a call that %s made",
			name, function);
	return phrase("it trusted %s, which does not hold that return address",
		      name);
}

/* The first word that it relied on and should not have, or NULL. */
static const char *bad_read(const struct mistake *mistake)
{
	const struct model_walk *walk = mistake->walk;
	const struct model_read *source = mistake->source, *doubtful = NULL;
	uint64_t link =
		mistake->state->recording->reg[mistake->state->convention->link];

	if (source && *source->name)
		return misread_register(mistake, source->name, source->value);
	/* It may have read a copy of the registers, as Linux's walkers do. */
	if (!source && mistake->entry < walk->chain_count &&
	    walk->chain[mistake->entry].address == link)
		return misread_register(mistake, link_name(mistake), link);
	for (size_t i = 0; i < mistake->read_count; i++) {
		const struct model_read *read = &walk->read[i];
		const struct model_slot *slot = slot_read(mistake, read);

		if (read->failed && !doubtful)
			doubtful = read;
		if (!slot || is_frame_word(mistake, i, slot) || read == source)
			continue;
		if (is_followed(mistake, i))
			return misread(read, "a link");
		if (!doubtful)
			doubtful = read;
	}
	if (source)
		return mistake->skips ? NULL :
					misread(source, "a return address");
	if (mistake->entry < walk->chain_count)
		return "that address is in no word that it read";
	if (doubtful && doubtful->failed)
		return phrase("it could not read 0x%" PRIx64,
			      doubtful->address);
	return doubtful ? misread(doubtful, "part of the chain") : NULL;
}

static bool is_overwritten(const struct mistake *mistake,
			   const struct model_slot *slot)
{
	return slot && slot->live &&
	       recording_word(mistake->state->recording, slot->address)->flags &
		       EXPLAIN_OVERWRITTEN;
}

/* The first word that it read and that the program has damaged, or NULL. */
static const char *damage(const struct mistake *mistake)
{
	for (size_t i = 0; i < mistake->read_count; i++) {
		const struct model_read *read = &mistake->walk->read[i];

		if (is_overwritten(mistake, slot_read(mistake, read)))
			return phrase("the word at 0x%" PRIx64
				      " (%s) is damaged",
				      read->address, read->label);
	}
	return NULL;
}

/* Where it should have looked. */
static const char *true_place(const struct mistake *mistake)
{
	const struct model_step *step = mistake->step;
	const struct model_slot *slot =
		anomaly_return_slot(step, mistake->entry - 1);
	const struct convention *convention = mistake->state->convention;
	uint64_t wanted = step->frame[mistake->entry].pc;

	if (slot && slot->value == wanted)
		return phrase("the right address is at 0x%" PRIx64,
			      slot->address);
	if (mistake->state->recording->reg[convention->link] == wanted)
		return phrase("the right address is only in %s",
			      link_name(mistake));
	for (size_t i = 1; i < step->reg_count; i++)
		if (step->reg[i].value == wanted)
			return phrase("the right address is only in %s",
				      step->reg[i].name);
	return NULL;
}

static const char *stated_reason(const struct model_walk *walk)
{
	if (text_equal(walk->stop, "no-rule"))
		return "its table has no rule for that address";
	if (text_equal(walk->stop, "unsupported"))
		return "its table's rule for that address cannot be followed";
	return NULL;
}

static const char *unexplained(const struct mistake *mistake)
{
	/* In a recursion, the chain may look right long after it went wrong. */
	for (size_t i = mistake->entry; i--;) {
		const char *anomaly = anomaly_describe(mistake->state, i);

		if (anomaly)
			return anomaly;
	}
	if (text_equal(mistake->walk->stop, "off-stack"))
		return "the frames are on another stack than the one that it was told of";
	return "the frames are in order, but it did not follow them";
}

/* Whether the diagnosis is that it skipped a word that it did read. */
static bool contradicts_reads(const struct mistake *mistake)
{
	const struct model_slot *slot =
		anomaly_return_slot(mistake->step, mistake->entry - 1);

	if (!slot || !text_equal(mistake->walk->verdict, "missing"))
		return false;
	for (size_t i = 0; i < mistake->walk->read_count; i++)
		if (slot_read(mistake, &mistake->walk->read[i]) == slot)
			return true;
	return false;
}

const char *why_crashed(const struct model_walk *walk, const char *cause)
{
	const struct model_read *last;

	if (!walk->read_count || walk->reads_omitted)
		return phrase("It crashed: %s.", cause);
	last = &walk->read[walk->read_count - 1];
	return phrase("It crashed after reading %s: %s.",
		      *last->name ? last->name : phrase_address(last->address),
		      cause);
}

const char *why_wrong(struct model_state *state, const struct model_walk *walk)
{
	const struct model_step *step = &state->step;
	struct mistake mistake = { .state = state, .step = step, .walk = walk };
	const char *anomaly, *cause, *plain, *place = NULL;

	if (!walk->chain_count || walk->chain[0].address != step->pc)
		return "Its chain does not begin with the pc.";
	find_mistake(&mistake);
	if (contradicts_reads(&mistake)) {
		mistake = (struct mistake){ .state = state,
					    .step = step,
					    .walk = walk,
					    .by_memory = true };
		find_mistake(&mistake);
	}

	/* A misread frame may spoil its own entry, or only the next. */
	anomaly = anomaly_describe(state, mistake.entry - 1);
	if (!anomaly && mistake.entry > 1)
		anomaly = anomaly_describe(state, mistake.entry - 2);
	cause = bad_read(&mistake);
	/* Damage to the stack cannot explain an entry from a register. */
	plain = mistake.source && *mistake.source->name ? NULL :
							  damage(&mistake);
	if (!plain && mistake.entry == walk->chain_count)
		plain = stated_reason(walk);
	if (plain) {
		cause = plain;
		anomaly = NULL;
	}
	if (anomaly && cause)
		cause = phrase("%s, and %s", anomaly, cause);
	else if (!cause)
		cause = anomaly ?: unexplained(&mistake);
	if (mistake.entry < step->frame_count && !mistake.repeats)
		place = true_place(&mistake);
	return phrase("%s: %s%s%s.", what_it_did(&mistake), cause,
		      place ? "; " : "", place ?: "");
}
