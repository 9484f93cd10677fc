#include "commands/explain/recording.h"

#include "log_format.h"

#include "base/phrase.h"

enum change_kind {
	CHANGE_REGISTERS,
	CHANGE_FRAMES,
	CHANGE_WORDS,
	CHANGE_CHAIN,
	CHANGE_READS,
	CHANGE_LISTED,
};

struct change {
	enum change_kind kind;
	struct numbers numbers;
	size_t kept; /* of the end of the list that it replaces */
	/* For a walk. */
	size_t walker;
	const char *verdict;
	const char *stop;
	const char *cause;
	size_t omitted;
};

static size_t change_count(const struct recording *recording)
{
	return recording->changes.size / sizeof(struct change);
}

static void add_change(struct recording *recording, struct change change,
		       const struct log_record *record, const char *key)
{
	change.numbers = fields_list(record, key);
	change.kept = log_number(record, phrase("%s_kept", key));
	buffer_add(&recording->changes, &change, sizeof(change));
}

static void take_state(struct recording *recording,
		       const struct symbols *symbols,
		       const struct log_record *record)
{
	size_t index = recording->step_count++;

	recording->step =
		array_grow(recording->step, index, sizeof(*recording->step));
	recording->step[index] = (struct recorded_step){
		.number = log_number(record, "n"),
		.pc = log_number(record, "pc"),
		.thread = log_number(record, "thread"),
		.symbols = symbols,
		.position = phrase("%s", log_text(record, "position")),
		.depth = log_number(record, "depth"),
		.first_change = change_count(recording),
	};
	if (log_number(record, "focus")) {
		recording->has_focus = true;
		recording->focus = index;
	}
	add_change(recording, (struct change){ .kind = CHANGE_REGISTERS },
		   record, "registers");
	add_change(recording, (struct change){ .kind = CHANGE_FRAMES }, record,
		   "frames");
}

static void take_trail(struct recording *recording,
		       const struct log_record *record)
{
	const char *name = phrase("%s", log_text(record, "walker"));
	struct change change = {
		.kind = CHANGE_CHAIN,
		.verdict = phrase("%s", log_text(record, "verdict")),
		.stop = phrase("%s", log_text(record, "stop")),
		.cause = phrase("%s", log_text(record, "cause")),
		.omitted = log_number(record, "omitted"),
	};

	words_add_once(&recording->walkers, name);
	while (recording->walkers.word[change.walker] != name)
		change.walker++;
	add_change(recording, change, record, "chain");
	change.kind = CHANGE_READS;
	add_change(recording, change, record, "reads");
	change.kind = CHANGE_LISTED;
	add_change(recording, change, record, "listed");
}

uint64_t recording_entries(struct recording *recording, uint64_t start)
{
	return *intern_value(&recording->entries, &start, sizeof(start));
}

void recording_count_entry(struct recording *recording, uint64_t pc)
{
	++*intern_value(&recording->entries, &pc, sizeof(pc));
}

static void take_visits(struct recording *recording,
			const struct log_record *record)
{
	uint64_t pcs[LOG_VISITS], counts[LOG_VISITS] = { 0 };
	size_t count = log_list(record, "pcs", pcs, LOG_VISITS);

	log_list(record, "counts", counts, LOG_VISITS);
	for (size_t i = 0; i < count && i < LOG_VISITS; i++)
		*intern_value(&recording->entries, &pcs[i], sizeof(pcs[i])) =
			counts[i];
}

void recording_take(struct recording *recording, const struct symbols *symbols,
		    const struct log_record *record)
{
	if (log_is(record, "state"))
		take_state(recording, symbols, record);
	else if (log_is(record, "words") && recording->step_count)
		add_change(recording, (struct change){ .kind = CHANGE_WORDS },
			   record, "words");
	else if (log_is(record, "trail") && recording->step_count)
		take_trail(recording, record);
	else if (log_is(record, "visits"))
		take_visits(recording, record);
}

struct recorded_word *recording_word(struct recording *recording,
				     uint64_t address)
{
	uint64_t key = address - address % sizeof(uint64_t);
	uint64_t *word = intern_value(&recording->words, &key, sizeof(key));

	if (!*word)
		*word = (uintptr_t)zeroed(1, sizeof(struct recorded_word));
	return (struct recorded_word *)(uintptr_t)*word;
}

static void replace_head(struct numbers *list, const struct change *change)
{
	size_t kept = change->kept < list->count ? change->kept : list->count;
	size_t head = change->numbers.count;
	uint64_t *value = resize(NULL, head + kept + 1, sizeof(*value));

	memcpy(value, change->numbers.item, head * sizeof(*value));
	if (kept)
		memcpy(value + head, list->item + list->count - kept,
		       kept * sizeof(*value));
	free(list->item);
	*list = (struct numbers){ value, head + kept };
}

static void set_registers(struct recording *recording, struct numbers pairs)
{
	recording->changed_registers = 0;
	for (size_t i = 0; i + 1 < pairs.count; i += 2) {
		uint64_t reg = pairs.item[i] % FWALK_REGISTERS;

		recording->reg[reg] = pairs.item[i + 1];
		recording->changed_registers |= (uint32_t)recording->follows
						<< reg;
	}
}

static void set_words(struct recording *recording, struct numbers words)
{
	for (size_t i = 0; i + EXPLAIN_WORD_FIELDS <= words.count;
	     i += EXPLAIN_WORD_FIELDS) {
		const uint64_t *field = &words.item[i];
		struct recorded_word *word =
			recording_word(recording, field[EXPLAIN_WORD_ADDRESS]);
		uint64_t flags = field[EXPLAIN_WORD_FLAGS];
		uint64_t before =
			recording->step[recording->played - recording->follows]
				.pc;

		/* A word that only comes into view has not changed. */
		if (recording->follows && flags & EXPLAIN_WRITTEN &&
		    (field[EXPLAIN_WORD_WRITER] == before ||
		     word->shown_at == recording->played) &&
		    (word->value != field[EXPLAIN_WORD_VALUE] ||
		     flags & ~word->flags & EXPLAIN_WRITTEN))
			word->changed_at = recording->played + 1;
		word->value = field[EXPLAIN_WORD_VALUE];
		word->owner = field[EXPLAIN_WORD_OWNER];
		word->writer = field[EXPLAIN_WORD_WRITER];
		word->flags = flags;
	}
}

static void apply(struct recording *recording, const struct change *change)
{
	struct recorded_walk *walk = &recording->walk[change->walker];

	switch (change->kind) {
	case CHANGE_REGISTERS:
		set_registers(recording, change->numbers);
		break;
	case CHANGE_FRAMES:
		replace_head(&recording->frames, change);
		break;
	case CHANGE_WORDS:
		set_words(recording, change->numbers);
		break;
	case CHANGE_CHAIN:
		replace_head(&walk->chain, change);
		walk->verdict = change->verdict;
		walk->stop = change->stop;
		walk->cause = change->cause;
		walk->omitted = change->omitted;
		break;
	case CHANGE_READS:
		replace_head(&walk->reads, change);
		break;
	case CHANGE_LISTED:
		replace_head(&walk->listed, change);
		break;
	}
}

static void rewind_to_start(struct recording *recording)
{
	size_t walkers = recording->walkers.count + 1;

	for (size_t i = 0; i < recording->words.count; i++)
		free((void *)(uintptr_t)recording->words.entry[i].value);
	intern_free(&recording->words);

	recording->walk =
		resize(recording->walk, walkers, sizeof(*recording->walk));
	for (size_t i = 0; i < walkers; i++)
		recording->walk[i] = (struct recorded_walk){ .verdict = "",
							     .stop = "",
							     .cause = "" };
	memset(recording->reg, 0, sizeof(recording->reg));
	recording->frames.count = 0;
	recording->played = 0;
}

void recording_play(struct recording *recording, size_t index)
{
	const struct change *changes = (void *)recording->changes.bytes;

	if (!recording->walk || index + 1 < recording->played)
		rewind_to_start(recording);
	for (; recording->played <= index; recording->played++) {
		const struct recorded_step *step =
			&recording->step[recording->played];
		size_t end = recording->played + 1 < recording->step_count ?
				     step[1].first_change :
				     change_count(recording);

		recording->follows = recording->played &&
				     step[-1].number + 1 == step->number &&
				     step[-1].thread == step->thread;
		for (size_t i = step->first_change; i < end; i++)
			apply(recording, &changes[i]);
	}
}
