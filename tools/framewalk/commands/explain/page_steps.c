/*
 * A step is a few lists of numbers, most of which name rows of the pool. It is
 * written as the lists' differences from the step before, and then a 0. Each
 * list starts with what changes least, the outermost call.
 */
#include "commands/explain/page_steps.h"

#include <stdarg.h>

#include "commands/explain/page_list.h"
#include "commands/explain/show.h"
#include "commands/explain/state.h"

/* JavaScript's numbers cannot hold an address. */
#define HEX "\"%" PRIx64 "\""

enum {
	LIST_HEAD,
	LIST_REGISTERS,
	LIST_CHANGED_REGISTERS,
	LIST_FRAMES,
	LIST_STACK,
	LIST_CHANGED_ROWS,
	LIST_WALKS, /* then these, for each walker: */
};

enum {
	WALK_HEAD,
	WALK_CHAIN,
	WALK_READS,
	WALK_LISTS
};

struct packer {
	struct page_pool *pool;
	struct model *model;
	struct page_list *list;
	size_t list_count;
	struct buffer steps;
	/* The functions that ran, their extents, and their disassembly. */
	struct intern functions, extents;
	json_t *listings;
	/* For each call, the text of its arguments, and how many it has. */
	struct intern arguments, argument_counts;
};

static size_t text(struct packer *packer, const char *words)
{
	return intern_text(&packer->pool->texts, words);
}

static size_t row(struct packer *packer, const char *format, ...)
	PRINTF_LIKE(2);

static size_t row(struct packer *packer, const char *format, ...)
{
	va_list arguments;
	char fields[256];

	va_start(arguments, format);
	vsnprintf(fields, sizeof(fields), format, arguments);
	va_end(arguments);
	return intern_text(&packer->pool->rows, fields);
}

/* Returns the file's number plus one, or 0, and has the page hold that line. */
static size_t file_of(struct packer *packer, const struct source_line *source)
{
	struct page_pool *pool = packer->pool;
	size_t known = pool->files.count;
	struct page_line line = { .line = (size_t)source->line };

	if (!source->file)
		return 0;
	line.file = intern_text(&pool->files, source->file);
	if (line.file == known) {
		pool->file = resize(pool->file, known + 1, sizeof(*source));
		pool->file[known] = *source;
	}
	intern_add(&pool->lines, &line, sizeof(line));
	return line.file + 1;
}

static json_t *new_listing(struct packer *packer, const struct symbols *symbols,
			   const struct model_extent *extent)
{
	uint64_t start = extent->start;
	json_t *listing = json_object();

	emit_text(listing, "name", symbols_name(symbols, start, false));
	emit_text(listing, "library",
		  symbols_in_library(symbols, start, false));
	emit_address(listing, "start", start);
	emit_array(listing, "code");
	emit_number(listing, "entered",
		    recording_entries(packer->model->state->recording, start));
	if (extent->is_function)
		emit_number(listing, "entry", start - extent->origin);
	return listing;
}

/* Each instruction is its offset and its text. */
static void disassemble(struct packer *packer, const struct symbols *symbols,
			const struct model_extent *extent, json_t *listing)
{
	for (uint64_t pc = extent->start; pc < extent->end;
	     pc += MODEL_CODE_ALIGNMENT) {
		const char *instruction = disassembly_at(symbols, pc);

		if (*instruction)
			json_array_append_new(
				json_object_get(listing, "code"),
				json_pack("[II]",
					  (json_int_t)(pc - extent->origin),
					  (json_int_t)text(packer,
							   instruction)));
	}
}

/* A module's instructions that are in no known function share one listing. */
static size_t site_of(struct packer *packer, const struct model_step *step)
{
	struct model_extent extent = model_extent(step->symbols, step->pc);
	uintptr_t module = (uintptr_t)symbols_module(step->symbols, step->pc);
	uint64_t function[] = { extent.is_function ? extent.start : 0, module };
	uint64_t part[] = { extent.start, module };
	size_t listing =
		intern_add(&packer->functions, function, sizeof(function));
	size_t known = packer->extents.count;

	if (listing == json_array_size(packer->listings))
		json_array_append_new(packer->listings,
				      new_listing(packer, step->symbols,
						  &extent));
	if (intern_add(&packer->extents, part, sizeof(part)) == known)
		disassemble(packer, step->symbols, &extent,
			    json_array_get(packer->listings, listing));
	return row(packer, "%zu,%" PRIu64 ",%zu,%d,%zu", listing,
		   step->pc - extent.origin, file_of(packer, &step->source),
		   step->source.line, text(packer, step->inlined));
}

static void pack_registers(struct packer *packer, const struct model_step *step)
{
	for (size_t i = 0; i < step->reg_count; i++) {
		const struct model_register *reg = &step->reg[i];

		page_list_add(&packer->list[LIST_REGISTERS],
			      row(packer, HEX ",%zu,%zu,%zu,%d,%d", reg->value,
				  text(packer, reg->name),
				  text(packer, show_role(step, reg)),
				  text(packer, reg->meaning), reg->relevant,
				  reg == step->pointer[0] ||
					  reg == step->pointer[1]));
		if (reg->changed)
			page_list_add(&packer->list[LIST_CHANGED_REGISTERS], i);
	}
}

/* As they were first seen: optimised code loses them, and any may change them. */
static size_t arguments_of(struct packer *packer,
			   const struct model_frame *frame)
{
	uint64_t key[] = { frame->call, text(packer, frame->function) };
	uint64_t *known = intern_value(&packer->arguments, key, sizeof(key));
	uint64_t *count =
		intern_value(&packer->argument_counts, key, sizeof(key));

	if (!*count || frame->argument_count > *count) {
		*count = frame->argument_count;
		*known = text(packer, frame->arguments);
	}
	return *known;
}

static void pack_frames(struct packer *packer, const struct model_step *step)
{
	for (size_t i = step->frame_count; i--;) {
		const struct model_frame *frame = &step->frame[i];

		/* The innermost one's pc and line are the step's. */
		page_list_add(&packer->list[LIST_FRAMES],
			      row(packer,
				  HEX ",%zu,%zu,%d,%" PRIu64 ",%zu,%zu,%zu,%d",
				  i ? frame->pc : 0,
				  text(packer, i ? frame->place : ""),
				  text(packer, frame->function), frame->kind,
				  frame->high - frame->low,
				  arguments_of(packer, frame),
				  text(packer, frame->return_register),
				  i ? file_of(packer, &frame->source) : 0,
				  i ? frame->source.line : 0));
	}
}

static const char *style_of(const struct model_slot *slot)
{
	if (slot->live)
		return model_slot_kind_name(slot->kind);
	return model_is_stale(slot) ? "stale" : "unused";
}

static size_t slots_row(struct packer *packer, const struct model_step *step,
			const struct show_row *shown)
{
	struct model_slot slot = model_row_summary(shown->slot, shown->count);

	return row(packer, "%d,%zu," HEX "," HEX ",%zu,%zu,%zu,%d,%" PRId64,
		   shown->kind, shown->count, slot.address, slot.value,
		   text(packer, style_of(&slot)), text(packer, slot.label),
		   text(packer, shown->count == 1 ? slot.meaning : ""),
		   slot.is_link, show_offset(step, shown));
}

/* The same rows as the terminal draws. */
static void pack_stack(struct packer *packer, const struct model_step *step)
{
	show_row_list rows = show_rows(step);

	for (size_t i = 0; i < rows.count; i++) {
		const struct show_row *shown = &rows.item[i];
		bool is_slots = shown->kind == SHOW_SLOTS;

		page_list_add(&packer->list[LIST_STACK],
			      is_slots ? slots_row(packer, step, shown) :
					 row(packer, "%d,%zu", shown->kind,
					     shown->count));
		if (is_slots && shown->slot->changed)
			page_list_add(&packer->list[LIST_CHANGED_ROWS], i);
	}
	free(rows.item);
}

/* 0 if it has no entry, 1 for the step's pc, or else a row's number plus 2. */
static size_t pair_row(struct packer *packer, const struct model_walk *walk,
		       const struct model_pair *pair, uint64_t pc)
{
	if (pair->entry == MODEL_NONE)
		return 0;
	if (!pair->entry && walk->chain->address == pc)
		return 1;
	return 2 + row(packer, HEX ",%zu,%d", walk->chain[pair->entry].address,
		       text(packer, walk->chain[pair->entry].place),
		       pair->frame == MODEL_NONE);
}

static void pack_walk(struct packer *packer, const struct model_walk *walk,
		      uint64_t pc, struct page_list *list)
{
	page_list_add(&list[WALK_HEAD], text(packer, walk->verdict));
	page_list_add(&list[WALK_HEAD], text(packer, walk->stop));
	page_list_add(&list[WALK_HEAD], text(packer, walk->why));
	page_list_add(&list[WALK_HEAD], walk->reads_omitted);
	for (size_t i = walk->pair_count; i--;)
		page_list_add(&list[WALK_CHAIN],
			      pair_row(packer, walk, &walk->pair[i], pc));
	for (size_t i = walk->read_count; i--;) {
		const struct model_read *read = &walk->read[i];

		page_list_add(&list[WALK_READS],
			      row(packer, HEX "," HEX ",%zu,%zu,%d",
				  read->address, read->value,
				  text(packer, read->name),
				  text(packer, read->label), read->is_word));
	}
}

static void pack_step(struct packer *packer, size_t index)
{
	const struct model_step *step = model_step(packer->model, index);
	struct page_list *head = &packer->list[LIST_HEAD];

	page_list_add(head, site_of(packer, step));
	page_list_add(head, step->number - (index - packer->model->first));
	page_list_add(head, step->depth);
	page_list_add(head, text(packer, step->position));
	page_list_add(head, step->thread);
	pack_registers(packer, step);
	pack_frames(packer, step);
	pack_stack(packer, step);
	for (size_t i = 0; i < step->walk_count; i++)
		pack_walk(packer, &step->walk[i], step->pc,
			  &packer->list[LIST_WALKS + i * WALK_LISTS]);
	for (size_t i = 0; i < packer->list_count; i++)
		page_list_write(&packer->list[i], i, &packer->steps);
	page_list_put_number(&packer->steps, 0);
}

json_t *page_pack_steps(struct page_pool *pool, struct model *model)
{
	struct packer packer = {
		.pool = pool,
		.model = model,
		.list_count = LIST_WALKS + model->walkers.count * WALK_LISTS,
		.listings = json_array(),
	};
	json_t *run = json_object();

	packer.list = zeroed(packer.list_count, sizeof(struct page_list));
	buffer_add(&packer.steps, "", 0);
	for (size_t i = model->first; i < model->end; i++)
		pack_step(&packer, i);
	emit_text(run, "arch", model->program->isa->name);
	emit_text(run, "flags", model->flags);
	emit_words(run, "walkers", &model->walkers);
	emit_number(run, "focus", model->focus - model->first);
	emit_bool(run, "goesOn", model->goes_on);
	emit_text(run, "fault", model->fault);
	json_object_set_new(run, "functions", packer.listings);
	emit_text(run, "steps", packer.steps.bytes);

	for (size_t i = 0; i < packer.list_count; i++)
		page_list_free(&packer.list[i]);
	free(packer.list);
	free(packer.steps.bytes);
	intern_free(&packer.functions);
	intern_free(&packer.extents);
	intern_free(&packer.arguments);
	intern_free(&packer.argument_counts);
	return run;
}
