/*
 * The stack as a picture for a slide. From the left: the registers that point
 * into it, addresses, offsets, the words, their labels. Links curve round on the left.
 * It uses attributes and no style sheet, which slide programs may drop.
 */

#include "base/phrase.h"
#include "commands/explain/show.h"

#define CHARACTER 9 /* no wider than this, at the font's size */
#define ROW 26
#define BASELINE 18
#define MARGIN 20
#define HEADING_LINES 5

#define POINTER_RIGHT 96
#define ADDRESS_RIGHT 234
#define OFFSET_RIGHT 284
#define BOX_LEFT 340
#define BOX_WIDTH 190
#define LABEL_LEFT (BOX_LEFT + BOX_WIDTH + 12)
#define BLANK_LABEL 36 /* characters */

#define INK "#1c2330"
#define FAINT "#667085"
#define ARROW "#1f5fbf"

struct picture {
	FILE *stream;
	const struct model_step *step;
	show_row_list rows;
	bool labels;
	int width;
};

/* The same as in page/stack.css. */
static const char *const fills[MODEL_SLOT_KINDS] = {
	[MODEL_SLOT_UNWRITTEN] = "#f1f3f6",
	[MODEL_SLOT_RETURN_ADDRESS] = "#fde3cf",
	[MODEL_SLOT_LINK] = "#d9e7ff",
	[MODEL_SLOT_SAVED_REGISTER] = "#ece3fa",
	[MODEL_SLOT_ARGUMENT] = "#d5f1f2",
	[MODEL_SLOT_LOCAL] = "#def3dc",
	[MODEL_SLOT_SIGNAL] = "#fbdfee",
	[MODEL_SLOT_OTHER] = "#f1f3f6",
};

static void put_escaped(FILE *stream, const char *text)
{
	for (text = show_clean(text); *text; text++) {
		if (*text == '<' || *text == '>' || *text == '&')
			fprintf(stream, "&#%d;", *text);
		else
			fputc(*text, stream);
	}
}

static void put_text(struct picture *picture, int x, int top,
		     const char *attributes, const char *text)
{
	int right = x + CHARACTER * (int)strlen(text) + MARGIN;

	if (!strstr(attributes, "text-anchor") && right > picture->width)
		picture->width = right;
	fprintf(picture->stream, "<text x='%d' y='%d' %s>", x, top + BASELINE,
		attributes);
	put_escaped(picture->stream, text);
	fputs("</text>\n", picture->stream);
}

static int top_of(size_t row)
{
	return MARGIN + ROW * (int)(HEADING_LINES + row);
}

static void draw_heading(struct picture *picture, const struct model *model)
{
	const struct model_step *step = picture->step;
	const char *text = step->source_text + strspn(step->source_text, " \t");
	const char *registers = "";

	put_text(picture, MARGIN, MARGIN, "font-weight='bold'",
		 phrase("%s, before %s: %s", model->program->isa->name,
			step->reg[0].meaning, step->instruction));
	if (step->source.file)
		put_text(picture, MARGIN, MARGIN + ROW, "",
			 phrase("%s:%d: %.90s", path_name(step->source.file),
				step->source.line, text));
	for (size_t i = 1; i < step->reg_count; i++)
		if (*step->reg[i].role)
			registers = phrase("%s%s%s = 0x%" PRIx64, registers,
					   *registers ? ", " : "",
					   step->reg[i].name,
					   step->reg[i].value);
	put_text(picture, MARGIN, MARGIN + 2 * ROW, "", registers);
	/* Its type is smaller, so it sets the width by itself. */
	put_text(picture, MARGIN, MARGIN + 3 * ROW,
		 "text-anchor='start' font-size='11' fill='" FAINT "'",
		 model->flags);
	if (2 * MARGIN + 7 * (int)strlen(model->flags) > picture->width)
		picture->width = 2 * MARGIN + 7 * (int)strlen(model->flags);
}

static void draw_slots(struct picture *picture, const struct show_row *row,
		       int top)
{
	const struct model_slot *slot = row->slot;
	uint64_t address = slot[row->count - 1].address;
	const char *pointers = show_pointers(picture->step, address);
	bool faint = picture->labels && !slot->live;

	fprintf(picture->stream,
		"<rect x='%d' y='%d' width='%d' height='%d' fill='%s' stroke='%s'%s/>\n",
		BOX_LEFT, top, BOX_WIDTH, ROW,
		picture->labels && slot->live ? fills[slot->kind] : "#ffffff",
		faint ? FAINT : INK, faint ? " stroke-dasharray='3 3'" : "");
	put_text(picture, ADDRESS_RIGHT, top,
		 "text-anchor='end' fill='" FAINT "'", phrase_address(address));
	put_text(picture, OFFSET_RIGHT, top,
		 "text-anchor='end' fill='" FAINT "'",
		 phrase("%+" PRId64, show_offset(picture->step, row)));
	put_text(picture, BOX_LEFT + BOX_WIDTH - 8, top,
		 faint ? "text-anchor='end' fill='" FAINT "'" :
			 "text-anchor='end'",
		 show_value(slot, row->count));
	if (picture->labels)
		put_text(picture, LABEL_LEFT, top,
			 faint ? "font-style='italic' fill='" FAINT "'" : "",
			 show_label(slot, row->count));
	else
		put_text(
			picture, LABEL_LEFT, top, "fill='" FAINT "'",
			phrase("%.*s", BLANK_LABEL,
			       "................................................"));
	if (!*pointers)
		return;
	put_text(picture, POINTER_RIGHT - 6, top,
		 "text-anchor='end' font-weight='bold'", pointers);
	fprintf(picture->stream,
		"<path d='M%d %dh14m0 -5l9 5l-9 5z' stroke='" INK "'/>\n",
		POINTER_RIGHT, top + ROW / 2);
}

static void draw_row(struct picture *picture, const struct show_row *row,
		     int top)
{
	static const char note[] = "font-style='italic' fill='" FAINT "'";

	switch (row->kind) {
	case SHOW_FRAME:
		put_text(picture, BOX_LEFT, top + 2, "font-weight='bold'",
			 show_frame_title(&picture->step->frame[row->frame]));
		break;
	case SHOW_SAVE_AREA:
		put_text(picture, BOX_LEFT, top, note,
			 phrase("save area for its callees: %zu bytes",
				row->count));
		break;
	case SHOW_GAP:
		put_text(picture, BOX_LEFT, top, note,
			 phrase("%zu bytes are not shown", row->count));
		break;
	case SHOW_BELOW_SP:
		put_text(picture, BOX_LEFT, top + 2, note,
			 "below the stack pointer");
		break;
	case SHOW_SLOTS:
		draw_slots(picture, row, top);
		break;
	}
}

/* A frame pointer leads to the top edge of a record. 0 if it is not drawn. */
static int height_of(const struct picture *picture, uint64_t address)
{
	int height = 0;

	for (size_t i = 0; i < picture->rows.count; i++) {
		const struct model_slot *slot = picture->rows.item[i].slot;

		if (picture->rows.item[i].kind != SHOW_SLOTS)
			continue;
		if (slot->address == address)
			height = top_of(i) + ROW / 2 + 4;
		if (slot->address + MODEL_WORD == address && slot->live &&
		    slot->kind == MODEL_SLOT_RETURN_ADDRESS)
			height = top_of(i);
	}
	return height;
}

static void draw_link(const struct picture *picture, size_t from)
{
	int start = top_of(from) + ROW / 2 - 4;
	int end = height_of(picture, picture->rows.item[from].slot->value);

	if (end)
		fprintf(picture->stream,
			"<path d='M%d %dC%d %d %d %d %d %d' fill='none' stroke='" ARROW
			"' stroke-width='2'/>\n"
			"<path d='M%d %dl-10 -5v10z' fill='" ARROW "'/>\n",
			BOX_LEFT, start, BOX_LEFT - 56, start, BOX_LEFT - 56,
			end, BOX_LEFT - 8, end, BOX_LEFT, end);
}

void show_svg(FILE *stream, const struct model *model,
	      const struct model_step *step, bool labels)
{
	struct picture picture = { .step = step, .labels = labels };
	char *body;
	int height;

	/* The width is known only once everything is drawn. */
	picture.stream = text_stream(&body);
	picture.rows = show_rows(step);
	draw_heading(&picture, model);
	if (!step->judged)
		put_text(
			&picture, MARGIN, top_of(0) - ROW, "",
			"Inside a context switch, there is no one stack to draw.");
	for (size_t i = 0; i < picture.rows.count; i++)
		draw_row(&picture, &picture.rows.item[i], top_of(i));
	for (size_t i = 0; labels && i < picture.rows.count; i++)
		if (picture.rows.item[i].kind == SHOW_SLOTS &&
		    picture.rows.item[i].slot->is_link)
			draw_link(&picture, i);
	fclose(picture.stream);

	height = top_of(picture.rows.count) + MARGIN;
	fprintf(stream,
		"<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'\n"
		" font-family='DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='14.5' fill='" INK
		"' role='img'>\n<title>",
		picture.width, height, picture.width, height);
	put_escaped(stream, phrase("The stack at %s", step->reg[0].meaning));
	fprintf(stream,
		"</title>\n<rect width='%d' height='%d' fill='#ffffff'/>\n%s</svg>\n",
		picture.width, height, body);
	free(body);
	free(picture.rows.item);
}
