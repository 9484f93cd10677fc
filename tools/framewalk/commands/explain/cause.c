/*
 * Every clause here rests on a read that the walker made, or on its own reason
 * for stopping. How a frame differs from the textbook's is said only if the
 * reads show that it followed links.
 */
#include "commands/explain/cause.h"

#include "base/phrase.h"
#include "commands/explain/links.h"

static const char *both(const char *first, const char *second)
{
	return first && second ? phrase("%s, and %s", first, second) :
	       first	       ?:
				 second;
}

static const char *name_of(const struct model_read *read)
{
	return *read->name ? read->name :
			     phrase("the word at 0x%" PRIx64 " (%s)",
				    read->address, read->label);
}

static const char *took(const struct model_read *read, const char *role)
{
	return read ? phrase("it took %s for %s", name_of(read), role) : NULL;
}

/* The register that gave an entry, or NULL. A copy's reads cannot be seen. */
static const char *register_of(const struct mistake *mistake, size_t index)
{
	const struct model_entry *entry = &mistake->walk->chain[index];
	const struct model_register *link = state_register(
		mistake->state, mistake->state->convention->link);

	if (entry->source)
		return *entry->source->name ? entry->source->name : NULL;
	return index && entry->address == link->value ? link->name : NULL;
}

static const char *trusted(const struct mistake *mistake, const char *name)
{
	const struct model_step *step = mistake->step;
	const char *function =
		symbols_place(step->symbols, step->pc, false).function;
	uint64_t value = mistake->walk->chain[mistake->entry].address;

	if (function && step->frame[0].kind == MODEL_FRAME_CALL &&
	    symbols_place(step->symbols, value, true).function == function)
		return phrase(
			"it trusted %s, which is left over from a call that %s made",
			name, anomaly_name(step, 0));
	return phrase("it trusted %s, which does not hold that return address",
		      name);
}

/* What is amiss with the frame whose link the walker relied on, or NULL. */
static const char *amiss(const struct mistake *mistake,
			 const struct model_read *bad_link)
{
	struct model_state *state = mistake->state;
	const struct model_slot *slot =
		bad_link ? slots_find(state, bad_link->address) : NULL;
	size_t last = mistake->entry - 1;
	const char *anomaly = NULL;

	if (slot && slot->frame != MODEL_NONE && (size_t)slot->frame < last)
		anomaly = anomaly_describe(state, (size_t)slot->frame);
	if (!anomaly)
		anomaly = anomaly_describe(state, last);
	/* The link register gave one more entry, but not the next link. */
	if (!anomaly && !state->convention->save_area &&
	    register_of(mistake, last))
		anomaly = anomaly_describe(state, last - 1);
	return anomaly;
}

/* A link or a return address that it needed, and that the program overwrote. */
static const char *damage(const struct mistake *mistake)
{
	for (size_t i = 0; i < mistake->read_count; i++) {
		const struct model_read *read = &mistake->walk->read[i];
		const struct model_slot *slot =
			slots_find(mistake->state, read->address);

		if (slot && slot->live &&
		    slot->owner + 2 >= (int)mistake->entry &&
		    (slot->kind == MODEL_SLOT_RETURN_ADDRESS ||
		     slot->kind == MODEL_SLOT_LINK) &&
		    recording_word(mistake->state->recording, slot->address)
				    ->flags &
			    EXPLAIN_OVERWRITTEN)
			return phrase("%s is damaged", name_of(read));
	}
	return NULL;
}

/* For an entry that is absent: its read of the very word, or NULL. */
static const struct model_read *right_read(const struct mistake *mistake)
{
	const struct model_slot *slot =
		returns_slot(mistake->state, mistake->entry - 1);

	/* A signal frame's registers are read all at once, wanted or not. */
	if (!slot || slot->kind == MODEL_SLOT_SIGNAL ||
	    (mistake->kind != STOPS && mistake->kind != SKIPS))
		return NULL;
	for (size_t i = 0; i < mistake->read_count; i++)
		if (mistake->walk->read[i].address == slot->address)
			return &mistake->walk->read[i];
	return NULL;
}

static const char *why_dropped(const struct mistake *mistake,
			       const struct model_read *read)
{
	size_t last = mistake->entry - 1;
	const char *name = register_of(mistake, last);
	const char *found = phrase("it read the right address, at 0x%" PRIx64,
				   read->address);

	if (!name || read->listed > last)
		return phrase("%s, but did not list it", found);
	found = phrase("%s, but listed %s in its place", found, name);
	if (!links_path(mistake->state, mistake->walk, read, false).is_followed)
		return found;
	return both(anomaly_describe(mistake->state, last - 1), found);
}

static const char *stated_reason(const struct model_walk *walk, bool of_tables)
{
	static const struct {
		const char *stop, *reason;
		bool of_tables;
	} reasons[] = {
		{ "no-rule", "its table has no rule for that address", true },
		{ "unsupported",
		  "its table's rule for that address cannot be followed",
		  true },
		{ "lost-register",
		  "its table's rule needs a register that is gone", true },
		{ "end", "it takes that frame for the outermost", false },
		{ "off-stack",
		  "it finds the next frame outside the stack that it was told of",
		  false },
		{ "misaligned", "it finds the next frame misaligned", false },
		{ "backward", "it finds the next frame lower on the stack",
		  false },
		{ "bad-address", "it rejects the address that it found",
		  false },
	};

	for (size_t i = 0; i < COUNT_OF(reasons); i++)
		if (text_equal(walk->stop, reasons[i].stop) &&
		    reasons[i].of_tables == of_tables)
			return reasons[i].reason;
	return NULL;
}

/* The last link that it read, or a later read by a link that gave no entry. */
static const struct model_read *last_attempt(const struct mistake *mistake,
					     bool *is_link)
{
	for (size_t i = mistake->read_count; i--;) {
		const struct model_read *read = &mistake->walk->read[i];
		enum links_role role =
			links_step(mistake->state, mistake->walk, read).role;

		*is_link = role == LINKS_NEXT && !read->failed;
		if (*is_link || (role && read->listed == mistake->entry))
			return read;
	}
	return NULL;
}

static const char *found_nothing(const struct model_read *read)
{
	return phrase("it found no return address in %s", name_of(read));
}

static const char *why_stopped(const struct mistake *mistake)
{
	struct model_state *state = mistake->state;
	const struct model_walk *walk = mistake->walk;
	const struct model_read *final =
		mistake->read_count ? &walk->read[mistake->read_count - 1] :
				      NULL;
	const char *stated = stated_reason(walk, false);
	bool is_link = false;
	const struct model_read *last = last_attempt(mistake, &is_link);
	struct links_path path = links_path(state, walk, last, is_link);
	uint64_t link = last ? last->value :
			       state->recording->reg[state->convention->anchor];

	if (!stated && final && final->failed)
		stated = phrase("it could not read 0x%" PRIx64, final->address);
	if (!path.is_followed)
		return stated;
	if (path.bad)
		return both(amiss(mistake, path.bad), took(path.bad, "a link"));
	if (last && !is_link && !last->failed)
		return both(amiss(mistake, NULL), found_nothing(last));
	if ((!last || is_link) && links_is_true(state, link))
		return stated;
	if (is_link && !link)
		stated = took(last, "the end of the chain");
	return amiss(mistake, NULL) ?: stated;
}

/* A frame with sound links may keep its return address in an unusual word. */
static const char *empty_slot(const struct mistake *mistake)
{
	for (size_t i = mistake->read_count; i--;) {
		const struct model_read *read = &mistake->walk->read[i];

		if (!read->entry && !read->failed &&
		    links_step(mistake->state, mistake->walk, read).role ==
			    LINKS_ADDRESS)
			return found_nothing(read);
	}
	return NULL;
}

static const char *why_skipped(const struct mistake *mistake)
{
	const struct model_read *source = mistake->source;
	const char *name = register_of(mistake, mistake->entry);
	struct links_path path;

	if (name)
		return phrase(
			"it trusted %s, which is the return address of %s",
			name, anomaly_name(mistake->step, 1));
	if (!source)
		return NULL;
	path = links_path(mistake->state, mistake->walk, source, false);
	if (!path.is_followed)
		return phrase("it went straight to %s", name_of(source));
	return both(amiss(mistake, path.bad), took(path.bad, "a link")) ?:
		       empty_slot(mistake);
}

/* A later entry that stands for the same frame, or an earlier one; or NULL. */
static const struct model_read *twin_of(const struct mistake *mistake)
{
	size_t frame = returns_leads_to(mistake->state, mistake->source);

	for (size_t i = 1; frame && i < mistake->walk->chain_count; i++) {
		const struct model_read *other = mistake->walk->chain[i].source;

		if (other && i != mistake->entry &&
		    returns_leads_to(mistake->state, other) == frame)
			return other;
	}
	return NULL;
}

/* How many other words that it has just read could have given the entry. */
static size_t count_rivals(const struct mistake *mistake)
{
	const struct model_read *source = mistake->source;
	size_t count = 0;

	for (const struct model_read *read = mistake->walk->read; read < source;
	     read++)
		count += read->listed == source->listed && !read->entry &&
			 read->is_word && !*read->name &&
			 read->value == source->value &&
			 read->address != source->address;
	return count;
}

static const char *why_listed(const struct mistake *mistake)
{
	struct model_state *state = mistake->state;
	const struct model_read *source = mistake->source;
	const struct model_read *twin = source ? twin_of(mistake) : NULL;
	const char *name = register_of(mistake, mistake->entry);
	size_t last = mistake->entry - 1;
	const char *role = mistake->kind == ADDS ?
				   "a return address" :
			   state->frame[last].kind == MODEL_FRAME_SIGNAL ?
				   "the interrupted pc" :
				   phrase("the return address of %s",
					  anomaly_name(mistake->step, last));
	struct links_path path;

	if (twin)
		return phrase("it took that address both from %s and from %s",
			      name_of(source), name_of(twin));
	if (!source && !name)
		return "that address is in no word that it read";
	if (mistake->entry == mistake->step->depth)
		return phrase("no call made that frame, but it listed %s",
			      name ?: name_of(source));
	if (name)
		return trusted(mistake, name);
	path = links_path(state, mistake->walk, source, false);
	if (count_rivals(mistake) &&
	    links_step(state, mistake->walk, source).role != LINKS_ADDRESS)
		return phrase("it took one of %zu words with that value for %s",
			      count_rivals(mistake) + 1, role);
	if (!path.is_followed)
		return took(source, role);
	if (path.bad)
		return both(amiss(mistake, path.bad),
			    phrase("%s, and so %s for %s",
				   took(path.bad, "a link"), name_of(source),
				   role));
	return both(anomaly_misread(state, last, source->address),
		    took(source, role));
}

/* Where it should have looked, or NULL. */
static const char *true_place(const struct mistake *mistake)
{
	size_t frame = mistake->entry - 1;
	const struct model_slot *slot = returns_slot(mistake->state, frame);
	const struct model_register *reg =
		returns_register(mistake->state, frame);

	if (slot)
		return phrase("the right address is at 0x%" PRIx64,
			      slot->address);
	return reg ? phrase("the right address is only in %s", reg->name) :
		     NULL;
}

static const char *cause_of(const struct mistake *mistake)
{
	const struct model_walk *walk = mistake->walk;
	const char *plain = NULL;

	if (walk->reads_omitted && mistake->read_count == walk->read_count)
		return "its reads by then are too many to record";
	/* Damage to the stack cannot explain an entry from a register. */
	if (mistake->kind == STOPS || !register_of(mistake, mistake->entry))
		plain = damage(mistake);
	if (mistake->kind == STOPS)
		return plain				 ?:
			       stated_reason(walk, true) ?:
							   why_stopped(mistake);
	return plain			      ?:
		       mistake->kind == SKIPS ? why_skipped(mistake) :
						why_listed(mistake);
}

/* Whether the link register may have given the entry, by a read that is not seen. */
static bool is_ambiguous(const struct mistake *mistake)
{
	for (size_t i = 0; i < mistake->walk->read_count; i++)
		if (*mistake->walk->read[i].name)
			return false;
	return mistake->kind == SKIPS && mistake->entry == 1 &&
	       mistake->source && returns_register(mistake->state, 0) &&
	       mistake->source->value == mistake->step->frame[1].pc;
}

const char *cause_describe(const struct mistake *mistake)
{
	const struct model_read *dropped = right_read(mistake);
	const char *cause, *place;

	if (is_ambiguous(mistake))
		return phrase(
			"%s and %s hold the same address, and it listed only one of them",
			returns_register(mistake->state, 0)->name,
			name_of(mistake->source));
	if (dropped)
		return why_dropped(mistake, dropped);
	cause = cause_of(mistake);
	place = mistake->kind == ADDS ? NULL : true_place(mistake);
	return cause && place ? phrase("%s; %s", cause, place) : cause ?: place;
}
