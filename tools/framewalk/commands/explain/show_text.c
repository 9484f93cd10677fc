/* A step on the terminal, in plain ASCII. */

#include "base/phrase.h"
#include "commands/explain/show.h"
#include "report/report.h"

#define TEXT_WIDTH 96
#define READS_SHOWN 24

static void print_heading(const struct model *model,
			  const struct model_step *step)
{
	const char *text = step->source_text + strspn(step->source_text, " \t");

	printf("== %s: %s, step %" PRIu64 "%s\n", model->program->isa->name,
	       show_clean(model->program->name), step->number,
	       step->thread ? phrase(", thread %" PRIu64, step->thread) : "");
	printf("compiler     %s\n", show_clean(model->flags));
	if (step->source.file)
		printf("source       %s:%d%s%s\n",
		       show_clean(path_name(step->source.file)),
		       step->source.line, *text ? ": " : "", show_clean(text));
	printf("instruction  %s%s: %s\n", show_clean(step->reg[0].meaning),
	       show_clean(symbols_in_library(step->symbols, step->pc, false)),
	       *step->instruction ? show_clean(step->instruction) : "unknown");
	if (*step->position)
		printf("position     %s%s%s\n", step->position,
		       *step->inlined ? ", in an inlined copy of " : "",
		       show_clean(step->inlined));
}

static void print_registers(const struct model_step *step)
{
	puts("\nRegisters");
	for (size_t i = 0; i < step->reg_count; i++) {
		const struct model_register *reg = &step->reg[i];
		const char *note = phrase(
			"%s%s%s", show_role(step, reg),
			*reg->role && *reg->meaning ? ": " : "", reg->meaning);

		if (!reg->relevant)
			continue;
		printf("  %-4s 0x%-*" PRIx64 "%s%s\n", reg->name,
		       *note ? 16 : 0, reg->value, *note ? "  " : "",
		       show_clean(note));
	}
}

static void print_slots(const struct model_step *step,
			const struct show_row *row, bool labels)
{
	const struct model_slot *slot = row->slot;
	uint64_t address = slot[row->count - 1].address;
	const char *pointers = show_pointers(step, address);
	bool dim = labels && !slot->live && message_may_colour();
	char edge = slot->live || !labels ? '|' : ':';

	printf("%7s%s 0x%-10" PRIx64 " %+5" PRId64 " %s%c %18s %c%s%s%s\n",
	       pointers, *pointers ? " >" : "  ", address,
	       show_offset(step, row), dim ? "\033[2m" : "", edge,
	       show_value(slot, row->count), edge,
	       labels ? (slot->changed ? "*" : " ") : "",
	       labels ? show_clean(show_label(slot, row->count)) : "",
	       dim ? "\033[0m" : "");
}

static void print_rule(char line, const char *title)
{
	char rule[21] = { 0 };

	printf("%28s +%s+ %s\n", "",
	       (char *)memset(rule, line, sizeof(rule) - 1), show_clean(title));
}

static void print_stack(const struct model_step *step, bool labels)
{
	show_row_list rows = show_rows(step);

	printf("\nStack, highest address first%s\n",
	       labels ? " (| live, : not live, * just changed)" : "");
	if (step->depth > step->frame_count)
		printf("%28s (%zu older frames are beyond --max-stack)\n", "",
		       step->depth - step->frame_count);
	array_each(row, &rows) {
		switch (row->kind) {
		case SHOW_FRAME:
			print_rule('=',
				   phrase("#%d %s", row->frame,
					  show_frame_title(
						  &step->frame[row->frame])));
			break;
		case SHOW_SAVE_AREA:
			print_rule(
				'-',
				phrase("save area for its callees: %zu bytes",
				       row->count));
			break;
		case SHOW_GAP:
			print_rule('~', phrase("%zu bytes are not shown",
					       row->count));
			break;
		case SHOW_BELOW_SP:
			print_rule('=', "below the stack pointer");
			break;
		case SHOW_SLOTS:
			print_slots(step, row, labels);
			break;
		}
	}
	free(rows.item);
}

static void print_reads(const struct model_walk *walk)
{
	size_t shown = walk->read_count < READS_SHOWN ? walk->read_count :
							READS_SHOWN;
	size_t rest = walk->read_count - shown + walk->reads_omitted;

	for (size_t i = 0; i < shown; i++) {
		const struct model_read *read = &walk->read[i];
		const char *where = *read->name ? read->name :
						  phrase_address(read->address);
		const char *value =
			read->is_word ? phrase_address(read->value) : "";

		printf("  %4zu. %-12s  %-*s%s%s\n", i + 1, where,
		       *read->label ? 12 : 0, value, *read->label ? "  " : "",
		       show_clean(read->label));
	}
	if (rest)
		printf("        and %zu more reads\n", rest);
}

static void print_chains(const struct model_step *step,
			 const struct model_walk *walk)
{
	struct words chain = { 0 }, truth = { 0 };

	for (size_t i = 0; i < walk->pair_count; i++) {
		int entry = walk->pair[i].entry, frame = walk->pair[i].frame;

		words_add(&chain, entry == MODEL_NONE ?
					  "-" :
					  show_clean(walk->chain[entry].place));
		words_add(&truth, frame == MODEL_NONE ?
					  "-" :
					  show_clean(step->frame[frame].place));
	}
	report_chains(&chain, &truth, 0, "its chain", "the truth");
	free(chain.word);
	free(truth.word);
}

static void print_wrapped(const char *text)
{
	while (*text) {
		size_t length = strlen(text);
		const char *space = length > TEXT_WIDTH ?
					    memrchr(text, ' ', TEXT_WIDTH) :
					    NULL;

		if (space)
			length = (size_t)(space - text);
		printf("    %.*s\n", (int)length, text);
		text += length + (space != NULL);
	}
}

void show_text(const struct model *model, const struct model_step *step,
	       bool labels)
{
	print_heading(model, step);
	print_registers(step);
	if (!step->judged) {
		puts("\nThis step is inside a context switch. The registers belong to no one stack, so there is\n"
		     "no true chain, and no walker is judged.");
		return;
	}
	print_stack(step, labels);
	for (size_t i = 0; labels && i < step->walk_count; i++) {
		const struct model_walk *walk = &step->walk[i];

		printf("\nWalker %s: %s", show_clean(walk->walker),
		       walk->verdict);
		if (*walk->stop && !text_equal(walk->stop, "unstated"))
			printf(" (stop reason: %s)", walk->stop);
		putchar('\n');
		print_reads(walk);
		print_chains(step, walk);
		print_wrapped(show_clean(walk->why));
	}
}
