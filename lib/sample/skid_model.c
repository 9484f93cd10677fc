#include "lib/sample/skid_model.h"

#include "lib/base/bytes.h"
#include "lib/log/log_writer.h"

uint32_t skid_draw(struct skid_range range, uint64_t seed, uint64_t step)
{
	uint64_t choices = range.most - range.least + 1;

	if (choices == 1)
		return range.least;
	return range.least +
	       (uint32_t)(mix_bits(mix_bits(seed) + step) % choices);
}

/* Writes the digits in front of `end`, and returns where they start. */
static char *put_before(char *end, uint32_t value)
{
	do
		*--end = (char)('0' + value % 10);
	while (value /= 10);
	return end;
}

void skid_log_range(struct skid_range range)
{
	char word[24] = "";
	char *start = put_before(word + sizeof(word) - 1, range.most);

	if (range.least != range.most) {
		*--start = '-';
		start = put_before(start, range.least);
	}
	log_put_word("skid", start);
}
