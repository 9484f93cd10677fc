#include "lib/sample/skid_model.h"

#include "lib/log/log_writer.h"

/* SplitMix64's output function: each input bit affects every output bit. */
static uint64_t mix(uint64_t value)
{
	value += UINT64_C(0x9e3779b97f4a7c15);
	value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
	return value ^ value >> 31;
}

uint32_t skid_draw(struct skid_range range, uint64_t seed, uint64_t step)
{
	uint64_t choices = range.most - range.least + 1;

	if (choices == 1)
		return range.least;
	return range.least + (uint32_t)(mix(mix(seed) + step) % choices);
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
