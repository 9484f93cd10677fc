/*
 * The host's answers, and the entries of a folder. Both start with a byte for their
 * status or kind, a size in 7 bytes, and two strings.
 */
#include "bundle.h"

#include "bundle_numbers.h"

#define STRINGS_AT 8

struct head {
	uint8_t code;
	uint64_t size;
	const char *string[2];
};

static size_t write_head(struct head head, uint8_t *to)
{
	size_t at = STRINGS_AT;

	if (to)
		put(to, STRINGS_AT, head.size << 8 | head.code);
	for (size_t i = 0; i < 2; i++)
		do {
			if (to)
				to[at] = (uint8_t)*head.string[i];
			at++;
		} while (*head.string[i]++);
	return at;
}

/* Returns the head's size, or 0 if it is not whole. */
static size_t read_head(struct bundle_part run, struct head *head)
{
	const uint8_t *in = run.bytes;
	size_t at = STRINGS_AT;

	if (run.size < at)
		return 0;
	head->code = in[0];
	head->size = get(in + 1, STRINGS_AT - 1);
	for (size_t i = 0; i < 2; i++) {
		head->string[i] = (const char *)in + at;
		do {
			if (at == run.size)
				return 0;
		} while (in[at++]);
	}
	return at;
}

static void skip(struct bundle_part *run, size_t size)
{
	run->bytes = (const uint8_t *)run->bytes + size;
	run->size -= size;
}

/* An answer's bytes follow its head. Both are padded with zeros. */
size_t bundle_write_answer(const struct bundle_answer *answer, void *to)
{
	struct bundle_part bytes = answer->bytes;
	size_t at = write_head((struct head){ (uint8_t)answer->status,
					      bytes.size,
					      { answer->what, answer->path } },
			       to);
	size_t start = padded(at), end = start + padded(bytes.size);

	for (; to && at < end; at++)
		((uint8_t *)to)[at] =
			at - start < bytes.size ?
				((const uint8_t *)bytes.bytes)[at - start] :
				0;
	return end;
}

bool bundle_take_answer(struct bundle_part *run, struct bundle_answer *answer)
{
	struct head head;
	size_t start = padded(read_head(*run, &head));

	if (!start || start + padded(head.size) > run->size ||
	    head.code < BUNDLE_GIVEN || head.code > BUNDLE_TOO_LARGE)
		return false;
	*answer = (struct bundle_answer){
		head.string[0],
		head.string[1],
		head.code,
		{ (const uint8_t *)run->bytes + start, head.size },
	};
	skip(run, start + padded(head.size));
	return true;
}

size_t bundle_write_entry(const struct bundle_entry *entry, void *to)
{
	return write_head((struct head){ (uint8_t)entry->kind,
					 entry->size,
					 { entry->name, entry->target } },
			  to);
}

bool bundle_take_entry(struct bundle_part *run, struct bundle_entry *entry)
{
	struct head head;
	size_t size = read_head(*run, &head);

	if (!size || head.code > BUNDLE_LINK || !*head.string[0])
		return false;
	*entry = (struct bundle_entry){ head.code, head.size, head.string[0],
					head.string[1] };
	skip(run, size);
	return true;
}
