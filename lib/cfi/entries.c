/* The records of .eh_frame and .debug_frame. */
#include "lib/cfi/cfi.h"

#define DW_EH_PE_uleb128 0x01
#define DW_EH_PE_udata4 0x03
#define DW_EH_PE_signed 0x08
#define DW_EH_PE_pcrel 0x10
#define DW_EH_PE_aligned 0x50
#define DW_EH_PE_omit 0xff
#define FORMAT 0x0fu

uint64_t cfi_leb(struct cfi_bytes *bytes, bool is_signed)
{
	uint64_t value = 0, byte = 0x80;
	unsigned int shift;

	for (shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = cfi_number(bytes, 1);
		value |= (byte & 0x7f) << shift;
	}
	bytes->failed |= byte > 0x7f;
	return is_signed && shift < 64 ? cfi_extend(value, shift) : value;
}

uint64_t cfi_pointer(struct cfi_bytes *bytes, unsigned int encoding)
{
	unsigned int origin = encoding & ~FORMAT, form = encoding & 7;
	uint64_t base = origin == DW_EH_PE_pcrel ? bytes->address : 0, value;
	unsigned int size = form ? 1u << (form - 1) : 8;

	if (origin == DW_EH_PE_aligned)
		cfi_take(bytes, -bytes->address % 8);
	else if ((origin && origin != DW_EH_PE_pcrel) || size > 8)
		bytes->failed = true;
	if (bytes->failed)
		return 0;
	if (form == DW_EH_PE_uleb128)
		return base + cfi_leb(bytes, encoding & DW_EH_PE_signed);
	value = cfi_number(bytes, size);
	return base + (encoding & DW_EH_PE_signed ?
			       cfi_extend(value, 8 * size) :
			       value);
}

#define IS_CIE UINT64_MAX

/* Gives the record's body, and returns the offset of its CIE or IS_CIE. */
static uint64_t open_record(const struct cfi_section *section, size_t *offset,
			    struct cfi_bytes *body)
{
	struct cfi_bytes rest = section->bytes;
	uint64_t length, id, place;
	bool is_long;

	cfi_take(&rest, *offset);
	length = cfi_number(&rest, 4);
	is_long = length == UINT32_MAX;
	*body = cfi_take(&rest, is_long ? cfi_number(&rest, 8) : length);
	*offset = section->bytes.left - rest.left;
	place = body->address - section->bytes.address;
	id = cfi_number(body, is_long && !section->is_eh ? 8 : 4);
	if (section->is_eh)
		return id ? place - id : IS_CIE;
	return id == UINT32_MAX ? IS_CIE : id;
}

struct augmentation {
	bool has_data;
	unsigned int handlers_encoding;
};

static void read_letter(struct cfi_entry *entry, struct augmentation *more,
			uint64_t letter, struct cfi_bytes *data)
{
	unsigned int encoding;

	if (letter == 'S') {
		entry->is_signal_frame = true;
		return;
	}
	encoding = (unsigned int)cfi_number(data, 1);
	if (letter == 'R')
		entry->encoding = encoding;
	else if (letter == 'L')
		more->handlers_encoding = encoding;
	else if (letter == 'P')
		cfi_pointer(data, encoding == DW_EH_PE_aligned ?
					  encoding :
					  encoding & FORMAT);
	else
		data->failed = true;
}

static bool read_cie(struct cfi_bytes body, struct cfi_entry *entry,
		     struct augmentation *more)
{
	uint64_t version = cfi_number(&body, 1), letter;
	struct cfi_bytes letters = body, data = { 0 };

	while (cfi_number(&body, 1))
		;
	if (version == 4) {
		if (cfi_number(&body, 1) == 4)
			entry->encoding = DW_EH_PE_udata4;
		body.failed |= cfi_number(&body, 1) != 0; /* segments */
	}
	entry->code_alignment = cfi_leb(&body, false);
	entry->data_alignment = cfi_leb(&body, true);
	entry->return_column = version == 1 ? cfi_number(&body, 1) :
					      cfi_leb(&body, false);
	while ((letter = cfi_number(&letters, 1))) {
		if (letter == 'z' && !more->has_data) {
			more->has_data = true;
			data = cfi_take(&body, cfi_leb(&body, false));
		} else {
			read_letter(entry, more, letter, &data);
		}
	}
	entry->initial = body;
	return (version == 1 || version == 3 || version == 4) && !body.failed &&
	       !data.failed && entry->return_column < CFI_COLUMNS;
}

static bool read_fde(const struct cfi_section *section, size_t cie_offset,
		     struct cfi_bytes body, struct cfi_entry *entry)
{
	struct augmentation more = { false, DW_EH_PE_omit };
	struct cfi_bytes cie;

	*entry = (struct cfi_entry){ 0 };
	if (open_record(section, &cie_offset, &cie) != IS_CIE ||
	    !read_cie(cie, entry, &more))
		return false;
	entry->start = cfi_pointer(&body, entry->encoding);
	entry->end =
		entry->start + cfi_pointer(&body, entry->encoding & FORMAT);
	if (more.has_data) {
		struct cfi_bytes data = cfi_take(&body, cfi_leb(&body, false));

		entry->has_handlers =
			more.handlers_encoding != DW_EH_PE_omit &&
			cfi_pointer(&data, more.handlers_encoding & FORMAT);
	}
	entry->instructions = body;
	return !body.failed && entry->end > entry->start;
}

bool cfi_next_entry(const struct cfi_section *section, size_t *offset,
		    struct cfi_entry *entry)
{
	while (*offset < section->bytes.left) {
		struct cfi_bytes body;
		uint64_t cie = open_record(section, offset, &body);

		if (cie != IS_CIE && read_fde(section, cie, body, entry))
			return true;
	}
	return false;
}
