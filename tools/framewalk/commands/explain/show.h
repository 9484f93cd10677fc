/* The ways to show one step. */
#pragma once

#include "base/emit.h"
#include "commands/explain/model.h"

/* Without `labels`, what each slot is for is left to the reader. */
void show_text(const struct model *model, const struct model_step *step,
	       bool labels);
void show_svg(FILE *stream, const struct model *model,
	      const struct model_step *step, bool labels);

/* Adds the step's keys to `object`. */
void show_json(json_t *object, const struct model_step *step);

/* From show.c: wording that the terminal and the SVG share. */

/* "leaf+0x4, demo.c:7" */
const char *show_frame_title(const struct model_frame *frame);

/* Its role, or "return address" while it is the place that holds one. */
const char *show_role(const struct model_step *step,
		      const struct model_register *reg);

/* The label of a row of `count` slots, with its meaning. */
const char *show_label(const struct model_slot *slot, size_t count);

/* The row's value, or how many bytes it stands for. */
const char *show_value(const struct model_slot *slot, size_t count);

/* The registers that point at an address: "sp", "sp s0" or "". */
const char *show_pointers(const struct model_step *step, uint64_t address);

/* The same text, with '?' for what is not printable UTF-8. */
const char *show_clean(const char *text);

/* A drawing, from the top down. Every slot is in exactly one SHOW_SLOTS. */
struct show_row {
	enum {
		SHOW_FRAME, /* begins a frame */
		SHOW_SAVE_AREA,
		SHOW_GAP, /* `count` bytes are left out */
		SHOW_BELOW_SP,
		SHOW_SLOTS, /* `count` of them, from `slot` down */
	} kind;
	int frame;
	const struct model_slot *slot;
	size_t count;
};

/* Of a row's lowest word, from the bottom of its frame, or else from sp. */
int64_t show_offset(const struct model_step *step, const struct show_row *row);

typedef ARRAY(struct show_row) show_row_list;

/* The caller frees the items. */
show_row_list show_rows(const struct model_step *step);

/* From page.c. explain --html: one page that holds a run's steps, and needs no other file. */

/* Several models, of one program on each ISA, stand side by side. */
void page_write(FILE *stream, struct model *models, size_t count);
