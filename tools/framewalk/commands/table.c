/* framewalk table */
#include <ctype.h>

#include "base/emit.h"
#include "base/phrase.h"
#include "commands/shared_options.h"
#include "commands/table_sframe.h"
#include "program/elf_check.h"
#include "program/table.h"

#define SECTION ".fwalk_table"
#define DEFAULT_SYMBOL "fwalk_stored_table"
#define BYTES_PER_LINE 16

struct table_options {
	struct common_options common;
	const char *output;
	const char *format;
	const char *symbol;
	const char *walker;
	bool skid;
	bool sframe;
	const char *check;
};

static const struct option_spec option_table[] = {
	{ "-o", "FILE", OPTION(text, table_options, output),
	  .help = "Where to put the table" },
	{ "--format", "NAME", OPTION(choice, table_options, format),
	  .choices = "bin asm elf",
	  .help = "bin; asm, to link into an image; or, with --sframe, elf: a copy of ELF that loads the section. Default: asm if FILE ends in .s or .S" },
	{ "--symbol", "NAME", OPTION(text, table_options, symbol),
	  .help = "With asm: the table lies from NAME to NAME_end. Default: " DEFAULT_SYMBOL },
	{ "--walker", "NAME", OPTION(choice, table_options, walker),
	  .choices = TABLE_WALKERS,
	  .help = "What to build it from: exact (the default: the code and the CFI), cfi or code" },
	{ "--skid", NULL, OPTION(flag, table_options, skid),
	  .help = "Add the flow map that the skid policy `corrected` needs" },
	{ "--sframe", NULL, OPTION(flag, table_options, sframe),
	  .help = "s390x: write it as a .sframe section, and list the instructions that SFrame cannot describe" },
	{ "--check", "FILE", OPTION(input, table_options, check),
	  .help = "Build nothing, but check that this table, or the one linked into this ELF file, is for ELF's code" },
	{ .group = output_group },
	{ 0 },
};

static bool wants_assembly(const struct table_options *options)
{
	if (options->format)
		return text_equal(options->format, "asm");
	return !strcasecmp(path_extension(options->output), ".s");
}

static bool wants_elf(const struct table_options *options)
{
	return options->format && text_equal(options->format, "elf");
}

static bool is_identifier(const char *name)
{
	for (const char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '_')
			return false;
	return *name && !isdigit((unsigned char)*name);
}

static void check_options(const struct table_options *options)
{
	if (options->common.operands.count != 1)
		fail_input("table takes one ELF file");
	if (options->sframe &&
	    (options->check || options->symbol || options->skid ||
	     (options->format && wants_assembly(options))))
		fail_input(
			"--sframe takes none of --check, --format asm, --symbol and --skid");
	if (wants_elf(options) && !options->sframe)
		fail_input("--format elf needs --sframe");
	if (options->check &&
	    (options->output || options->format || options->symbol ||
	     options->walker || options->skid))
		fail_input(
			"--check builds nothing, so it takes none of -o, --format, --symbol, --walker and --skid");
	if (!options->check && !options->output)
		fail_input("table needs -o FILE or --check FILE");
	if (options->symbol && !wants_assembly(options))
		fail_input("--symbol needs --format asm");
	if (options->symbol && !is_identifier(options->symbol))
		fail_input("--symbol %s is not a name that C can use",
			   options->symbol);
}

/* It suits any ABI of the ISA, as an object file would not. */
static void write_assembly(FILE *stream, const struct buffer *bytes,
			   const char *symbol)
{
	fprintf(stream,
		"/* An unwind table for fwalk_table_load(), from `framewalk table`. */\n"
		"\t.section .note.GNU-stack, \"\", @progbits\n"
		"\t.section " SECTION ", \"a\", @progbits\n"
		"\t.balign 8\n"
		"\t.globl %1$s, %1$s_end\n"
		"\t.type %1$s, @object\n"
		"\t.size %1$s, %2$zu\n"
		"%1$s:",
		symbol, bytes->size);
	for (size_t i = 0; i < bytes->size; i++)
		fprintf(stream, "%s%u", i % BYTES_PER_LINE ? "," : "\n\t.byte ",
			(unsigned char)bytes->bytes[i]);
	fprintf(stream, "\n%s_end:\n", symbol);
}

static void report(const struct table *table, const struct program *program,
		   const struct table_options *options)
{
	json_t *json;

	if (!options->common.json) {
		message("%s: wrote %s: a table of %s bytes, for %s bytes of code",
			program->isa->name, options->output,
			phrase_count(table->bytes.size),
			phrase_count(table->code.size));
		return;
	}
	json = emit_run(program->isa->name);
	emit_text(json, "output", options->output);
	emit_number(json, "size", table->bytes.size);
	emit_address(json, "code_start", table->code.address);
	emit_number(json, "code_bytes", table->code.size);
	emit_number(json, "eh_frame", table->eh_frame);
	emit_bool(json, "cached", !table->peak);
	if (table->peak)
		emit_number(json, "peak", table->peak);
	emit_print();
}

/* A table describes one stretch of code, and a walk stops at any other. */
static void name_other_code(const struct program *program,
			    const struct fwalk_region *code)
{
	Elf *elf = elf_check_open(program->path, &program->image);
	Elf_Scn *each = NULL;
	GElf_Shdr section;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return;
	while ((each = elf_nextscn(elf, each)) && gelf_getshdr(each, &section))
		if (section.sh_flags & SHF_EXECINSTR && section.sh_size &&
		    section.sh_addr - code->address >= code->size)
			message("%s: the table leaves out %s, which is writable or lies apart from the other code",
				program->isa->name,
				elf_strptr(elf, names, section.sh_name) ?:
					"a section");
}

static int build(const struct table_options *options,
		 const struct program *program)
{
	struct table_kind kind = { options->walker ? options->walker : "exact",
				   .with_flow_map = options->skid };
	struct output output = output_open(options->output, NULL,
					   wants_elf(options) ? 0777 : 0666);
	struct table table;
	const char *problem = table_get(&table, program, kind);

	if (problem)
		fail_input("cannot build a table for %s: %s", program->path,
			   problem);
	name_other_code(program, &table.code);
	if (options->sframe) {
		table_sframe_write(&table, program, &output, wants_elf(options),
				   options->common.json);
		return STATUS_DONE;
	}
	if (wants_assembly(options))
		write_assembly(output.stream, &table.bytes,
			       options->symbol ? options->symbol :
						 DEFAULT_SYMBOL);
	else
		fwrite(table.bytes.bytes, 1, table.bytes.size, output.stream);
	output_commit(&output);
	report(&table, program, options);
	return STATUS_DONE;
}

/* The file's bytes or, if it is an ELF file, those of its table's section. */
static struct buffer read_stored(const char *path)
{
	struct buffer file = file_read_up_to(path, PROGRAM_MODULE_LIMIT);
	struct buffer stored = { 0 };
	GElf_Shdr section;

	if (!elf_check_magic(&file))
		return file;
	elf_check_module(path, &file);
	if (!elf_check_section(elf_check_open(path, &file), SECTION,
			       &section) ||
	    section.sh_type == SHT_NOBITS || !section.sh_size)
		fail_input("%s has no table in a section " SECTION, path);
	buffer_add(&stored, file.bytes + section.sh_offset, section.sh_size);
	return stored;
}

static int check(const struct table_options *options,
		 const struct program *program)
{
	struct buffer stored = read_stored(options->check);
	const char *problem = table_check(&stored, program);

	if (options->common.json) {
		emit_text(emit_run(program->isa->name), "refused", problem);
		emit_print();
	}
	if (problem)
		message("%s is refused for %s: %s", options->check,
			program->path, problem);
	return problem ? STATUS_CHECK_FAILED : STATUS_DONE;
}

static int table(void *given)
{
	const struct table_options *options = given;
	const struct program *program;

	check_options(options);
	program = program_of_module(options->common.operands.word[0]);
	if (options->sframe && !isa_has_walker(program->isa, "sframe"))
		fail_input("%s is for %s, for which SFrame defines no ABI",
			   program->path, program->isa->name);
	return options->check ? check(options, program) :
				build(options, program);
}

const struct command table_command = {
	.name = "table",
	.operands = "ELF",
	.summary = "Build an unwind table for libfwalk",
	.description =
		"Builds the table that the walker `exact` follows, for an executable or shared\n"
		"object of either ISA. A firmware checks it with fwalk_table_load(), and then\n"
		"needs no memory or time to build its own. With --check, a table that is\n"
		"damaged or for other code gives exit status 1.",
	.example = "framewalk table firmware.elf -o firmware.table",
	.options = option_table,
	.options_size = sizeof(struct table_options),
	.run = table,
};
