/*
 * The records of .eh_frame and .debug_frame. A record that cannot be read is
 * passed over, and the code that it describes is left without CFI.
 */
#include "cfi.h"

#define DWARF64_ESCAPE 0xffffffff

struct section {
	struct fwalk_region bytes;
	bool is_eh;
};

struct record {
	struct reader body; /* what follows the id */
	bool is_cie;
	uint64_t cie_address; /* of an FDE */
};

static bool read_record(const struct section *section, struct reader *reader,
			struct record *record)
{
	uint64_t length = fwalk_read_number(reader, 4), id, id_address;
	unsigned int id_size = 4;

	if (length == DWARF64_ESCAPE) {
		length = fwalk_read_number(reader, 8);
		id_size = section->is_eh ? 4 : 8;
	}
	record->body = reader_take(reader, length);
	id_address = record->body.rest.address;
	id = fwalk_read_number(&record->body, id_size);
	if (section->is_eh) {
		record->is_cie = id == 0;
		record->cie_address = id_address - id;
	} else {
		record->is_cie = id == widen(UINT64_MAX, id_size, false);
		record->cie_address = section->bytes.address + id;
	}
	return !record->body.failed;
}

/* The letters after "z" each describe some of the augmentation data. */
static bool read_augmentation(struct cie *cie, struct reader letters,
			      struct reader data)
{
	unsigned int letter, encoding;
	bool has_encoding = false;

	while ((letter = (unsigned int)fwalk_read_number(&letters, 1))) {
		switch (letter) {
		case 'R':
			cie->encoding =
				(unsigned int)fwalk_read_number(&data, 1);
			has_encoding = true;
			break;
		case 'L':
			reader_skip(&data, 1);
			break;
		case 'P':
			encoding = (unsigned int)fwalk_read_number(&data, 1);
			fwalk_read_pointer(&data,
					   encoding == DW_EH_PE_aligned ?
						   encoding :
						   encoding & DW_EH_PE_FORMAT);
			break;
		case 'S':
			cie->is_signal_frame = true;
			break;
		default: /* we can do without the rest, but not without that */
			return has_encoding && !data.failed;
		}
	}
	return !data.failed;
}

static bool read_cie(struct reader body, struct cie *cie)
{
	uint64_t version = fwalk_read_number(&body, 1), first;
	struct reader letters = body;

	cie->encoding = DW_EH_PE_absptr;
	cie->segment_size = 0;
	while (fwalk_read_number(&body, 1))
		;
	first = fwalk_read_number(&letters, 1);
	cie->has_augmentation_data = first == 'z';
	/* Without "z", nothing says how long an augmentation's data is. */
	cie->is_signal_frame = first == 'S';
	if (cie->is_signal_frame)
		first = fwalk_read_number(&letters, 1);
	if ((first && !cie->has_augmentation_data) ||
	    (version != 1 && version != 3 && version != 4))
		return false;
	if (version == 4) {
		if (fwalk_read_number(&body, 1) == 4)
			cie->encoding = DW_EH_PE_udata4;
		cie->segment_size = (unsigned int)fwalk_read_number(&body, 1);
	}
	cie->code_alignment = fwalk_read_uleb(&body);
	cie->data_alignment = fwalk_read_sleb(&body);
	cie->return_column = version == 1 ? fwalk_read_number(&body, 1) :
					    fwalk_read_uleb(&body);
	if (cie->has_augmentation_data &&
	    !read_augmentation(cie, letters,
			       reader_take(&body, fwalk_read_uleb(&body))))
		return false;
	cie->instructions = body;
	return !body.failed;
}

static void read_fde(struct survey *survey, const struct section *section,
		     struct record *fde)
{
	struct reader at_cie = { section->bytes, false }, *body = &fde->body;
	struct record record;
	uint64_t start, size;
	struct cie cie;

	reader_skip(&at_cie, fde->cie_address - section->bytes.address);
	if (!read_record(section, &at_cie, &record) || !record.is_cie ||
	    !survey_spend(survey, record.body.rest.size) ||
	    !read_cie(record.body, &cie))
		return;
	reader_skip(body, cie.segment_size);
	start = fwalk_read_pointer(body, cie.encoding);
	size = fwalk_read_pointer(body, cie.encoding & DW_EH_PE_FORMAT);
	if (cie.has_augmentation_data)
		reader_skip(body, fwalk_read_uleb(body));

	/* The FDE of a function that the linker dropped points outside. */
	if (body->failed || !size || !survey_covers(survey, start) ||
	    size > survey_end(survey) - start ||
	    !survey_spend(survey, size / 2))
		return;
	fwalk_survey_mark_range(survey, start, size, MARK_FUNCTION);
	fwalk_cfi_run(survey, &cie, *body, start, start + size);
}

static void read_section(struct survey *survey, const struct section *section)
{
	struct reader reader = { section->bytes, false };
	struct record record;

	/* A terminator has no id, so it fails to read. More may follow it. */
	while (reader.rest.size && !survey->error) {
		if (read_record(section, &reader, &record) && !record.is_cie)
			read_fde(survey, section, &record);
	}
}

void fwalk_cfi_read(struct survey *survey)
{
	/* Where both describe a function, the second one read stands. */
	read_section(survey,
		     &(struct section){ survey->program->debug_frame, false });
	read_section(survey,
		     &(struct section){ survey->program->eh_frame, true });
}
