#include "session/crash.h"

#include "base/fields.h"
#include "program/symbols.h"

#define REGISTERS_A_LINE 3

static void print_registers(FILE *stream, const struct isa *isa,
			    struct numbers values)
{
	for (size_t i = 0; i < values.count && isa->registers[i]; i++)
		fprintf(stream, "%s  %4s %016" PRIx64,
			i % REGISTERS_A_LINE ? "" : "\n", isa->registers[i],
			values.item[i]);
}

static void print_chain(FILE *stream, struct symbols *symbols,
			struct numbers chain)
{
	for (size_t i = 0; i < chain.count; i++) {
		uint64_t address = chain.item[i];
		struct source_line source;
		char *name;

		fprintf(stream, "\n  #%-3zu 0x%-8" PRIx64, i, address);
		if (!symbols ||
		    !symbols_place(symbols, address, i > 0).function)
			continue;
		name = symbols_describe(symbols, address, i > 0);
		fprintf(stream, " %s", name);
		free(name);
		source = symbols_line(symbols, address, i > 0);
		if (source.file)
			fprintf(stream, " at %s:%d", source.file, source.line);
	}
}

char *crash_describe(const struct isa *isa, const char *firmware,
		     const struct log_record *record)
{
	struct symbols *symbols = NULL;
	char *text = NULL;
	FILE *stream = text_stream(&text);

	if (firmware)
		symbols = symbols_open(
			program_of_file(isa, "firmware", firmware));

	fputs(log_text(record, "text"), stream);
	if (log_find(record, "address"))
		fprintf(stream, ", address %s", log_text(record, "address"));
	fprintf(stream, " (at %s in the firmware)", log_text(record, "pc"));
	print_registers(stream, isa, fields_list(record, "registers"));
	print_chain(stream, symbols, fields_list(record, "chain"));
	fclose(stream);

	return text;
}
