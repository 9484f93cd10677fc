/*
 * A list of numbers that is filled anew at each step, and written as its
 * differences from the step before:
 *
 *   2 * id + 1, length, count, count * { position, number }
 *   2 * id + 2, 2 * distance + backward
 *
 * The second form first slides the old numbers toward the front, or the back.
 * That happens at each call and return in a stack deeper than --max-stack. A
 * list that shrinks keeps its old numbers, for when it grows again.
 */
#pragma once

#include "base/text.h"

/* Start with it zeroed. */
struct page_list {
	struct buffer numbers; /* this step's */
	struct buffer known; /* what the page holds */
	long known_length;
};

void page_list_add(struct page_list *list, uint64_t number);

/* Appends the differences, if there are any, and empties the list. */
void page_list_write(struct page_list *list, size_t id, struct buffer *out);

void page_list_free(struct page_list *list);

/* Five bits to a character, lowest first; a sixth says that more follow. */
void page_list_put_number(struct buffer *out, uint64_t number);
