/* The findings as text, TAP and JSON. */
#include "base/phrase.h"
#include "commands/check/findings.h"
#include "program/disassembly.h"

/* Of the functions that only lack CFI, the text names this many. */
#define MISSING_SHOWN 5

static const char *breaks(const struct finding *finding)
{
	return finding->breaks_exceptions ? "exceptions" : "sampling";
}

static const char *format(const struct checked_file *file)
{
	return file->by_sframe ? "SFrame" : "CFI";
}

static bool is_shown(const struct finding *finding)
{
	return finding->reg || finding->fails;
}

static void want_instructions(const struct checked_file *file)
{
	array_each(finding, &file->findings)
		if (is_shown(finding))
			disassembly_want(file->symbols, finding->pc);
}

static void print_finding(const struct checked_file *file,
			  const struct finding *finding, const char *margin)
{
	struct source_line source =
		symbols_line(file->symbols, finding->pc, false);
	struct place place = symbols_place(file->symbols, finding->pc, false);

	printf("%s  %s", margin, phrase_address(finding->pc));
	if (place.function)
		printf(" (+%s)", phrase_address(place.offset));
	printf("  %s",
	       phrase_printable(disassembly_at(file->symbols, finding->pc)));
	if (source.file)
		printf("  at %s:%d", phrase_printable(source.file),
		       source.line);
	printf("\n%s    %s: ", margin, finding->kind);
	if (finding->reg)
		printf("the %s has %s %s, the code has it %s", format(file),
		       finding->reg, finding->stated, finding->right);
	else
		printf("no %s", format(file));
	printf(", for %s; breaks %s%s\n",
	       phrase_counted(finding->instructions, "instruction"),
	       breaks(finding), finding->fails ? "" : "; in the baseline");
}

static void print_findings(const struct checked_file *file, const char *margin)
{
	const char *function = NULL;

	want_instructions(file);
	array_each(finding, &file->findings) {
		if (!is_shown(finding))
			continue;
		if (!function || !text_equal(function, finding->function))
			printf("%s%s\n", margin,
			       phrase_printable(finding->function));
		function = finding->function;
		print_finding(file, finding, margin);
	}
}

static void print_missing(const struct checked_file *file)
{
	struct words names = { 0 };
	bool has_more = false;

	array_each(finding, &file->findings) {
		if (is_shown(finding))
			continue;
		if (names.count < MISSING_SHOWN)
			words_add_once(&names,
				       phrase_printable(finding->function));
		else
			has_more = true;
	}
	if (names.count)
		printf("No %s in %s%s\n", format(file),
		       words_join(&names, ", "),
		       has_more ? " and more, which --json lists" : "");
}

static const char *counts(const struct checked_file *file)
{
	uint64_t all = file->checked + file->undecided + file->missing;

	return phrase(
		"%s: %s checked (%s), of which %s wrong; %s undecided; %s without %s",
		phrase_counted(all, "instruction"), phrase_count(file->checked),
		phrase_percent(file->checked, all), phrase_count(file->wrong),
		phrase_count(file->undecided), phrase_count(file->missing),
		format(file));
}

void check_print(const struct checked_file *file)
{
	uint64_t wrong = 0, at_calls = 0;

	printf("== %s: %s\n", file->program->isa->name,
	       phrase_printable(file->path));
	print_findings(file, "");
	print_missing(file);
	array_each(finding, &file->findings) {
		wrong += finding->reg != NULL;
		at_calls += finding->reg && finding->breaks_exceptions;
	}
	printf("%s\n%s", counts(file), phrase_counted(wrong, "wrong rule"));
	if (wrong)
		printf(": exceptions are broken by %s, and only sampling by %s",
		       phrase_count(at_calls), phrase_count(wrong - at_calls));
	putchar('\n');
}

void check_print_tap(const struct checked_file *file, size_t number)
{
	bool fails = false;

	array_each(finding, &file->findings)
		fails |= finding->fails;
	printf("%sok %zu - %s ", fails ? "not " : "", number,
	       file->program->isa->name);
	for (const char *at = phrase_printable(file->path); *at; at++)
		printf("%s%c", *at == '#' || *at == '\\' ? "\\" : "", *at);
	printf("\n# %s\n", counts(file));
	print_findings(file, "# ");
}

static void emit_finding(json_t *json, const struct checked_file *file,
			 const struct finding *finding)
{
	struct source_line source =
		symbols_line(file->symbols, finding->pc, false);
	struct place place = symbols_place(file->symbols, finding->pc, false);
	const char *text = disassembly_at(file->symbols, finding->pc);

	emit_address(json, "pc", finding->pc);
	emit_address(json, "end", finding->end);
	emit_number(json, "instructions", finding->instructions);
	emit_text(json, "function", finding->function);
	if (place.function)
		emit_number(json, "offset", place.offset);
	emit_text(json, "file", source.file);
	if (source.file)
		emit_number(json, "line", (uint64_t)source.line);
	emit_text(json, "instruction", *text ? text : NULL);
	emit_text(json, "kind", finding->kind);
	json_object_set_new(json, "register",
			    finding->reg ? emit_string(finding->reg) :
					   json_null());
	emit_text(json, "stated", finding->stated);
	emit_text(json, "right", finding->right);
	emit_text(json, "breaks", breaks(finding));
	emit_bool(json, "fails", finding->fails);
}

void check_emit(const struct checked_file *file)
{
	json_t *json = emit_run(file->program->isa->name);

	emit_text(json, "file", file->path);
	emit_number(json, "instructions",
		    file->checked + file->undecided + file->missing);
	emit_number(json, "checked", file->checked);
	emit_number(json, "wrong", file->wrong);
	emit_number(json, "undecided", file->undecided);
	emit_number(json, "missing", file->missing);
	emit_array(json, "findings");
	want_instructions(file);
	array_each(finding, &file->findings)
		emit_finding(emit_element(json, "findings"), file, finding);
	emit_array(json, "undecided_code");
	array_each(range, &file->undecided_code) {
		json_t *element = emit_element(json, "undecided_code");

		emit_address(element, "pc", range->pc);
		emit_address(element, "end", range->end);
	}
}
