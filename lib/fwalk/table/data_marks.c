/*
 * A jump table with no range check ends where the next object starts. We know of
 * those starts from the addresses that the code computes. One may be seen only after
 * a table was read past it, so both are marked, for each word of read-only data.
 */
#include "survey.h"

#define WORD 4
#define WORDS_PER_BYTE 4

enum data_mark {
	DATA_TAKEN = 1,
	DATA_READ = 2
};

bool fwalk_data_open(struct survey *survey)
{
	size_t size = survey->program->rodata.size / WORD / WORDS_PER_BYTE + 1;

	survey->data_marks = space_scratch(&survey->space, size);
	for (size_t i = 0; survey->data_marks && i < size; i++)
		survey->data_marks[i] = 0;
	return survey->data_marks;
}

/* Adds a mark to the word at `address`. Returns the marks that it had. */
static unsigned int add_mark(struct survey *survey, uint64_t address,
			     enum data_mark mark)
{
	const struct fwalk_region *data = &survey->program->rodata;
	uint64_t word = (address - data->address) / WORD;
	unsigned int shift = 2 * (word % WORDS_PER_BYTE), before;

	if (address % WORD || !region_holds(data, address, WORD))
		return 0;
	before = survey->data_marks[word / WORDS_PER_BYTE];
	survey->data_marks[word / WORDS_PER_BYTE] |= (uint8_t)(mark << shift);
	return before >> shift & (DATA_TAKEN | DATA_READ);
}

void fwalk_data_take(struct survey *survey, uint64_t address)
{
	if (add_mark(survey, address, DATA_TAKEN) == DATA_READ)
		survey->must_repeat = true;
}

bool fwalk_data_goes_on(struct survey *survey, uint64_t address)
{
	return !(add_mark(survey, address, DATA_READ) & DATA_TAKEN);
}
