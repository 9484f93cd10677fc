#include "commands/table_sframe.h"

#include "base/emit.h"
#include "base/phrase.h"
#include "program/object.h"
#include "program/sframe.h"
#include "program/sframe_elf.h"
#include "tools/native/native.h"

/* Adjacent instructions that SFrame cannot describe, all for one reason. */
struct gap {
	uint64_t start, end, instructions;
	const char *reason;
};
typedef ARRAY(struct gap) gap_list;

static gap_list find_gaps(const struct table *table, const struct isa *isa)
{
	const uint8_t *code = table->code.bytes;
	struct gap *gap = NULL;
	gap_list gaps = { 0 };
	size_t next = 0; /* where the gap's next instruction begins */

	for (size_t at = 0; at < table->code.size; at += 2) {
		uint64_t address = table->code.address + at;
		const char *reason = isa->native->fwalk_sframe_obstacle(
			(const void *)table->bytes.bytes, address);

		if (!reason)
			continue;
		if (!gap || gap->end != address ||
		    !text_equal(gap->reason, reason)) {
			gap = array_add(&gaps);
			*gap = (struct gap){ address, .reason = reason };
			next = at;
		}
		gap->end = address + 2;
		if (at == next) {
			gap->instructions++;
			next += isa->lengths[code[at] >> isa->length_shift & 3];
		}
	}
	return gaps;
}

static const char *place_of(struct object *object, uint64_t address)
{
	const struct code_symbol *symbol = object_symbol(object, address);

	return symbol ? phrase("%s+0x%" PRIx64, symbol->readable,
			       address - symbol->start) :
			NULL;
}

static void emit_gaps(json_t *json, const gap_list *gaps, struct object *object)
{
	emit_array(json, "left_out");
	array_each(gap, gaps) {
		json_t *item = emit_element(json, "left_out");

		emit_address(item, "start", gap->start);
		emit_address(item, "end", gap->end);
		emit_text(item, "place", place_of(object, gap->start));
		emit_number(item, "instructions", gap->instructions);
		emit_text(item, "reason", gap->reason);
	}
}

/* On stderr, since the section itself may be going to stdout. */
static void list_gaps(const gap_list *gaps, struct object *object)
{
	array_each(gap, gaps)
		message("left out, as %s: %s at 0x%" PRIx64 ", %s", gap->reason,
			gap->instructions == 1 ?
				"1 instruction" :
				phrase("%s instructions",
				       phrase_count(gap->instructions)),
			gap->start,
			place_of(object, gap->start) ?: "in unnamed code");
}

/* Both return the size of the section. */
static size_t write_file(FILE *stream, const struct program *program,
			 const struct fwalk_table *table)
{
	size_t size;
	struct buffer file = sframe_elf_copy(program, table, &size);

	fwrite(file.bytes, 1, file.size, stream);
	return size;
}

/* For address 0, which is where `objcopy --add-section` puts it. */
static size_t write_section(FILE *stream, const struct program *program,
			    const struct fwalk_table *table)
{
	struct fwalk_region section = sframe_from_table(program->isa, table, 0);

	fwrite(section.bytes, 1, section.size, stream);
	return section.size;
}

void table_sframe_write(const struct table *table,
			const struct program *program, struct output *output,
			bool as_elf, bool as_json)
{
	const struct isa *isa = program->isa;
	const char *path = output->path;
	size_t size = (as_elf ? write_file : write_section)(
		output->stream, program, (const void *)table->bytes.bytes);
	struct object *object = object_read(object_of_program(program, NULL));
	gap_list gaps = find_gaps(table, isa);
	json_t *json;

	output_commit(output);
	if (!as_json) {
		message("%s: wrote %s: %s bytes of SFrame, for %s bytes of code",
			isa->name, path, phrase_count(size),
			phrase_count(table->code.size));
		if (as_elf)
			message("do not strip %s: strip and objcopy would misplace its new segment",
				path);
		list_gaps(&gaps, object);
		return;
	}
	json = emit_run(isa->name);
	emit_text(json, "output", path);
	emit_number(json, "size", size);
	emit_address(json, "code_start", table->code.address);
	emit_number(json, "code_bytes", table->code.size);
	emit_number(json, "eh_frame", table->eh_frame);
	emit_gaps(json, &gaps, object);
	emit_print();
}
