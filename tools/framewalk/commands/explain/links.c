#include "commands/explain/links.h"

static enum links_role role_from(const struct convention *convention,
				 uint64_t link, uint64_t address)
{
	int64_t offset = (int64_t)(address - link);

	return offset == convention->next_link	    ? LINKS_NEXT :
	       offset == convention->return_address ? LINKS_ADDRESS :
						      LINKS_NO_ROLE;
}

static bool is_live_link(struct model_state *state,
			 const struct model_read *read)
{
	const struct model_slot *slot = slots_find(state, read->address);

	return slot && slot->live && slot->kind == MODEL_SLOT_LINK;
}

/* Of several words that lead there, a real link is the likeliest, and else the last. */
struct links_step links_step(struct model_state *state,
			     const struct model_walk *walk,
			     const struct model_read *read)
{
	const struct convention *convention = state->convention;
	struct links_step found = { LINKS_NO_ROLE, NULL };

	if (*read->name || !(read->is_word || read->failed))
		return found;
	/* It may have read a copy of the registers, as Linux's walkers do. */
	found.role = role_from(convention,
			       state->recording->reg[convention->anchor],
			       read->address);
	for (const struct model_read *link = read; link != walk->read;) {
		struct links_step step = { LINKS_NO_ROLE, --link };

		if (!*link->name && link->is_word)
			step.role = role_from(convention, link->value,
					      read->address);
		if (step.role && is_live_link(state, link))
			return step;
		/* A careful walker tries the code at what may be a return address. */
		if (step.role && read->failed &&
		    links_step(state, walk, link).role == LINKS_ADDRESS)
			continue;
		if (step.role && !found.role)
			found = step;
	}
	return found;
}

/*
 * A table may lead to the same words as the links do, so the walker must have
 * read by then the frame pointer's register, or else a link and no other register.
 */
static bool reads_links(struct model_state *state,
			const struct model_walk *walk, size_t count)
{
	const struct convention *convention = state->convention;
	const char *const *names = convention->register_name;
	bool has_fp = convention->anchor != convention->sp;
	bool reads_link = false, reads_others = false;

	for (size_t i = 0; i < count; i++) {
		const struct model_read *read = &walk->read[i];

		if (has_fp && text_equal(read->name, names[convention->anchor]))
			return true;
		reads_link = reads_link ||
			     links_step(state, walk, read).role == LINKS_NEXT;
		reads_others |= *read->name &&
				!text_equal(read->name, names[convention->sp]);
	}
	return reads_link && !(has_fp && reads_others);
}

struct links_path links_path(struct model_state *state,
			     const struct model_walk *walk,
			     const struct model_read *read, bool is_link)
{
	size_t count = read ? (size_t)(read - walk->read) + 1 :
			      walk->read_count;
	struct links_path path = { .is_followed =
					   reads_links(state, walk, count) };

	for (; read && path.is_followed; is_link = true) {
		const struct model_slot *slot =
			slots_find(state, read->address);
		struct links_step step = links_step(state, walk, read);

		/* A signal frame has the register's value. */
		if (is_link && !step.role && slot &&
		    slot->kind == MODEL_SLOT_SIGNAL)
			break;
		if (is_link && !is_live_link(state, read))
			path.bad = read;
		path.is_followed = step.role;
		read = step.link;
	}
	return path.is_followed ? path : (struct links_path){ 0 };
}

bool links_is_true(struct model_state *state, uint64_t value)
{
	for (size_t i = 0; i < state->step.frame_count; i++)
		if (state->convention->save_area ?
			    value == state->frame[i].low :
			    value == recording_frame(state->recording,
						     i)[EXPLAIN_FRAME_FP] &&
				    slots_record(state, i))
			return true;
	return false;
}
