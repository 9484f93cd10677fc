#include "commands/explain/page_list.h"

#define DIGITS \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define DIGIT_BITS 5
#define MORE (1u << DIGIT_BITS)

#define UNKNOWN UINT64_MAX

/* Sliding is tried when more numbers than this differ, and this far at most. */
#define FEW_CHANGES 8
#define LONGEST_SLIDE 256

void page_list_put_number(struct buffer *out, uint64_t number)
{
	for (; number >= MORE; number >>= DIGIT_BITS)
		buffer_add(out, &DIGITS[MORE | number % MORE], 1);
	buffer_add(out, &DIGITS[number], 1);
}

void page_list_add(struct page_list *list, uint64_t number)
{
	buffer_add(&list->numbers, &number, sizeof(number));
}

static long length_of(const struct buffer *numbers)
{
	return (long)(numbers->size / sizeof(uint64_t));
}

static uint64_t number_at(const struct buffer *numbers, long position)
{
	if (position < 0 || position >= length_of(numbers))
		return UNKNOWN;
	return ((const uint64_t *)numbers->bytes)[position];
}

static bool differs(const struct page_list *list, long position, long slide)
{
	return number_at(&list->numbers, position) !=
	       number_at(&list->known, position + slide);
}

/* Stops counting at `enough`. */
static long count_changes(const struct page_list *list, long slide, long enough)
{
	long count = 0;

	for (long i = 0; i < length_of(&list->numbers) && count < enough; i++)
		count += differs(list, i, slide);
	return count;
}

static long choose_slide(const struct page_list *list, long *changes)
{
	long best = 0;

	*changes = count_changes(list, 0, length_of(&list->numbers));
	for (long i = 2; i<2 * LONGEST_SLIDE && * changes> FEW_CHANGES; i++) {
		long slide = i % 2 ? -(i / 2) : i / 2;
		long count = count_changes(list, slide, *changes);

		if (count < *changes) {
			*changes = count;
			best = slide;
		}
	}
	return best;
}

/* Does to `known` what the page will do. */
static void remember(struct page_list *list, long slide)
{
	struct buffer old = list->known;

	for (long i = length_of(&list->numbers); i + slide < length_of(&old);
	     i++)
		page_list_add(list, number_at(&old, i + slide));
	list->known = list->numbers;
	list->numbers = old;
}

void page_list_write(struct page_list *list, size_t id, struct buffer *out)
{
	long length = length_of(&list->numbers), changes;
	long slide = choose_slide(list, &changes);

	if (slide) {
		page_list_put_number(out, 2 * id + 2);
		page_list_put_number(out,
				     2 * (uint64_t)labs(slide) + (slide < 0));
	}
	if (changes || length != list->known_length) {
		page_list_put_number(out, 2 * id + 1);
		page_list_put_number(out, (uint64_t)length);
		page_list_put_number(out, (uint64_t)changes);
	}
	for (long i = 0; changes && i < length; i++)
		if (differs(list, i, slide)) {
			page_list_put_number(out, (uint64_t)i);
			page_list_put_number(out, number_at(&list->numbers, i));
		}
	remember(list, slide);
	list->known_length = length;
	list->numbers.size = 0;
}

void page_list_free(struct page_list *list)
{
	free(list->numbers.bytes);
	free(list->known.bytes);
}
