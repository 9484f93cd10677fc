#include "commands/explain/types.h"

#include <dwarf.h>

#include "base/intern.h"
#include "base/phrase.h"

#define DEEPEST_TYPE 8

/* A longer array is drawn as one block. */
#define LONGEST_ARRAY 16

struct reading {
	const struct excerpt *excerpt;
	const char *text;
};

bool types_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type,
						      &attribute),
				 type) &&
	       !dwarf_peel_type(type, type);
}

bool types_is_address(Dwarf_Die type)
{
	int tag = dwarf_tag(&type);

	return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
	       tag == DW_TAG_rvalue_reference_type;
}

static uint64_t number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute),
			       &value) ?
		       0 :
		       value;
}

static void append(struct reading *reading, const char *text)
{
	reading->text = *reading->text ? phrase("%s, %s", reading->text, text) :
					 text;
}

static const char *format_scalar(const char *name, Dwarf_Die *type,
				 uint64_t bits, uint64_t size)
{
	uint64_t sign = UINT64_C(1) << (8 * size - 1);
	uint32_t low = (uint32_t)bits;
	double wide;
	float narrow;

	switch (number_of(type, DW_AT_encoding)) {
	case DW_ATE_float:
		memcpy(&wide, &bits, sizeof(wide));
		memcpy(&narrow, &low, sizeof(narrow));
		return size < sizeof(narrow) ?
			       name :
			       phrase("%s = %g", name,
				      size == sizeof(wide) ? wide : narrow);
	case DW_ATE_signed:
	case DW_ATE_signed_char:
		return phrase("%s = %" PRId64, name,
			      (int64_t)((bits ^ sign) - sign));
	case DW_ATE_boolean:
	case DW_ATE_unsigned:
	case DW_ATE_unsigned_char:
		return phrase("%s = %" PRIu64, name, bits);
	default:
		return name;
	}
}

/* Something that is not taken apart. It has a value only if it is a number. */
static void read_whole(struct reading *reading, const char *name,
		       Dwarf_Die *type, uint64_t offset, uint64_t size)
{
	const struct excerpt *excerpt = reading->excerpt;
	uint64_t bits = 0, count = 0, set = 0;

	for (unsigned int i = 0; i < excerpt->size; i++) {
		if (excerpt->offset + i - offset >= size)
			continue;
		bits = excerpt->big_endian ?
			       bits << 8 | excerpt->byte[i] :
			       bits | (uint64_t)excerpt->byte[i] << 8 * count;
		count++;
		set += excerpt->set >> i & 1;
	}
	if (!set)
		append(reading, phrase("%s (not set)", name));
	else if (count == size && set == size)
		append(reading, format_scalar(name, type, bits, size));
	else
		append(reading, name);
}

static void read_part(struct reading *reading, const char *name,
		      Dwarf_Die *type, uint64_t offset, int depth);

/* A member or a base class that lies at a fixed place in its object. */
static bool is_part(Dwarf_Die *member)
{
	int tag = dwarf_tag(member);

	return (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
	       !dwarf_hasattr(member, DW_AT_declaration) &&
	       !dwarf_hasattr(member, DW_AT_virtuality);
}

/* Returns false if it has a bit field, whose bytes are not its own. */
static bool read_members(struct reading *reading, const char *name,
			 Dwarf_Die *structure, uint64_t offset, int depth)
{
	const char *before = reading->text;
	Dwarf_Die member, type;

	for (int end = dwarf_child(structure, &member); !end;
	     end = dwarf_siblingof(&member, &member)) {
		const char *own = dwarf_diename(&member);

		if (dwarf_hasattr(&member, DW_AT_bit_size)) {
			reading->text = before;
			return false;
		}
		if (is_part(&member) && types_of(&member, &type))
			read_part(
				reading,
				own ? phrase("%s.%s", name, own) : name, &type,
				offset + number_of(&member,
						   DW_AT_data_member_location),
				depth + 1);
	}
	return true;
}

/* Returns false if it is long, holds bytes, or has several dimensions. */
static bool read_elements(struct reading *reading, const char *name,
			  Dwarf_Die *array, uint64_t offset, uint64_t size,
			  int depth)
{
	const struct excerpt *excerpt = reading->excerpt;
	Dwarf_Die type, range;
	Dwarf_Word each;
	uint64_t first, last;

	if (!types_of(array, &type) || dwarf_aggregate_size(&type, &each) ||
	    each < sizeof(uint32_t) || dwarf_child(array, &range) ||
	    !dwarf_siblingof(&range, &range))
		return false;
	first = excerpt->offset > offset ? (excerpt->offset - offset) / each :
					   0;
	last = (excerpt->offset + excerpt->size - 1 - offset) / each;
	if ((size == UINT64_MAX ? last : size / each - 1) >= LONGEST_ARRAY)
		return false;
	for (uint64_t i = first; i <= last && i * each < size; i++)
		read_part(reading, phrase("%s[%" PRIu64 "]", name, i), &type,
			  offset + i * each, depth + 1);
	return true;
}

static void read_part(struct reading *reading, const char *name,
		      Dwarf_Die *type, uint64_t offset, int depth)
{
	const struct excerpt *excerpt = reading->excerpt;
	int tag = depth < DEEPEST_TYPE ? dwarf_tag(type) : 0;
	Dwarf_Word size;

	/* Only a whole variable can be a variable-length array. */
	if (dwarf_aggregate_size(type, &size))
		size = depth ? 0 : UINT64_MAX;
	if (offset >= excerpt->offset + excerpt->size ||
	    (offset <= excerpt->offset && excerpt->offset - offset >= size) ||
	    !size)
		return;
	if ((tag == DW_TAG_structure_type || tag == DW_TAG_class_type) &&
	    read_members(reading, name, type, offset, depth))
		return;
	if (tag == DW_TAG_array_type &&
	    read_elements(reading, name, type, offset, size, depth))
		return;
	read_whole(reading, name, type, offset, size);
}

const char *types_describe(const char *name, Dwarf_Die type,
			   const struct excerpt *excerpt)
{
	/* Most words are the same from one step to the next. */
	static struct intern known;
	uint64_t key[] = { (uintptr_t)name, (uintptr_t)type.addr,
			   excerpt->offset, excerpt->size << 8u | excerpt->set,
			   0 };
	struct reading reading = { excerpt, "" };
	size_t number;

	memcpy(&key[COUNT_OF(key) - 1], excerpt->byte, excerpt->size);
	number = intern_add(&known, key, sizeof(key));
	if (!known.entry[number].value) {
		read_part(&reading, name, &type, 0, 0);
		known.entry[number].value = (uintptr_t)phrase(
			"%s", *reading.text ? reading.text : name);
	}
	return (const char *)(uintptr_t)known.entry[number].value;
}
