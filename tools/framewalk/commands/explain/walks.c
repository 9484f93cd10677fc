/* Each walker's part of a step: its reads, labelled, and its chain. */
#include "base/phrase.h"
#include "commands/explain/state.h"

static const char *label_of_read(struct model_state *state, uint64_t address)
{
	const struct model_slot *slot;
	struct model_slot spare;
	const char *label;

	slot = slots_describe(state, address, &spare);
	if (slot == &spare && slot->frame == MODEL_NONE &&
	    (slot->kind == MODEL_SLOT_UNWRITTEN || address >= state->step.sp))
		return "outside the frames shown";
	if (model_is_stale(slot))
		return phrase("stale: %s", slot->label);
	label = slot->label;
	if (slot->live && slot->owner == slot->frame &&
	    state->frame[slot->frame].kind != MODEL_FRAME_SIGNAL)
		label = phrase("%s: %s", state->frame[slot->frame].function,
			       label);
	return label;
}

static bool is_listed(const struct model_walk *walk, uint64_t value)
{
	for (size_t i = 0; i < walk->chain_count; i++)
		if (walk->chain[i].address == value)
			return true;
	return false;
}

/* Returns false if the read only goes on with the code that the last one began. */
static bool make_memory_read(struct model_state *state,
			     const struct model_walk *walk,
			     struct model_read *read, const uint64_t *field,
			     uint64_t *code_end)
{
	uint64_t address = field[EXPLAIN_READ_WHERE];
	uint64_t size = field[EXPLAIN_READ_SIZE] & EXPLAIN_READ_BYTES;
	bool goes_on = *code_end && address == *code_end && !read->failed;
	const struct code_info *code;

	*code_end = address + size;
	/* A bad link may lead to code, and a word of that into the chain. */
	read->is_word = size == MODEL_WORD && !read->failed &&
			is_listed(walk, read->value);
	if (goes_on && !read->is_word)
		return false;
	code = model_code(state, address, false);
	read->address = address;
	if (code->in_code && !read->failed) {
		read->label = phrase("the code at %s", code->place);
		return true;
	}
	*code_end = 0;
	read->is_word = size == MODEL_WORD && !read->failed;
	read->label = read->failed ? "not readable" :
				     label_of_read(state, address);
	return true;
}

/* A register is listed only the first time that it is read. */
static void make_reads(struct model_state *state, struct model_walk *walk,
		       const struct recorded_walk *recorded)
{
	struct numbers reads = recorded->reads;
	size_t count = reads.count / EXPLAIN_READ_FIELDS;
	struct model_read *read =
		resize((void *)walk->read, count + 1, sizeof(*read));
	uint32_t seen = state->convention->first_register; /* never x0 */
	uint64_t code_end = 0;
	size_t listed = 0;

	walk->read = read;
	for (size_t i = 0; i < count; i++) {
		const uint64_t *field = &reads.item[i * EXPLAIN_READ_FIELDS];
		uint64_t where = field[EXPLAIN_READ_WHERE];
		uint64_t size = field[EXPLAIN_READ_SIZE];
		unsigned int number = where % FWALK_REGISTERS;
		struct model_register *reg;

		listed += i < recorded->listed.count ?
				  recorded->listed.item[i] :
				  0;
		*read = (struct model_read){
			.name = "",
			.value = field[EXPLAIN_READ_VALUE],
			.failed = size & EXPLAIN_READ_FAILED,
			.listed = listed,
		};
		if (!(size & EXPLAIN_READ_REGISTER)) {
			read += make_memory_read(state, walk, read, field,
						 &code_end);
		} else if (!(seen >> number & 1)) {
			seen |= 1u << number;
			reg = state_register(state, number);
			read->name = reg->name;
			read->is_word = true;
			read++->label = reg->role;
		}
	}
	walk->read_count = (size_t)(read - walk->read);
}

void walks_make(struct model_state *state, size_t index)
{
	const struct recorded_walk *recorded = &state->recording->walk[index];
	const struct model_step *step = &state->step;
	struct model_walk *walk = &state->walk[index];
	struct model_entry *chain = resize(
		(void *)walk->chain, recorded->chain.count + 1, sizeof(*chain));

	for (size_t i = 0; i < recorded->chain.count; i++) {
		uint64_t address = recorded->chain.item[i];

		chain[i].address = address;
		chain[i].source = NULL;
		chain[i].place =
			i < step->frame_count && step->frame[i].pc == address ?
				step->frame[i].place :
				model_code(state, address,
					   i && symbols_is_return(
							step->symbols,
							chain[i - 1].address,
							address))
					->place;
	}
	walk->walker = state->recording->walkers.word[index];
	walk->verdict = recorded->verdict;
	walk->stop = recorded->stop;
	walk->chain = chain;
	walk->chain_count = recorded->chain.count;
	walk->reads_omitted = recorded->omitted;
	make_reads(state, walk, recorded);
	pairs_make(state, walk);
	if (text_equal(walk->verdict, "exact"))
		walk->why = "";
	else if (text_equal(walk->verdict, "crashed"))
		walk->why = why_crashed(walk, recorded->cause);
	else
		walk->why = why_wrong(state, walk);
}
