/* How many distinct instructions were judged in each module, and how many it has. */
#include "base/phrase.h"
#include "commands/verify/verify.h"

/* A library that is loaded again at another address has the same instructions. */
void instructions_add(struct results *results, const struct symbols *symbols,
		      uint64_t pc)
{
	const struct loaded_module *module = symbols_module(symbols, pc);
	const uint64_t key[] = {
		intern_text(&results->module_instructions,
			    symbols_module_name(symbols, pc)),
		pc - (module ? module->bias : 0),
	};

	if ((*intern_value(&results->distinct, key, sizeof(key)))++)
		return;
	results->module_instructions.entry[key[0]].value++;
	results->instructions++;
}

/* 0 if the file is not at hand, or if there is none. */
static uint64_t count_all(const struct run *task, const char *name)
{
	const struct loaded_module *module =
		layouts_module(&task->layouts, name);

	return module ? object_count_instructions(module->object) : 0;
}

void instructions_print(const struct run *task)
{
	const struct results *results = task->state;
	const struct intern *judged = &results->module_instructions;
	struct words names = layouts_names(&task->layouts), cells = { 0 };

	if (!judged->count)
		return;
	WORDS_ADD(&cells, "instructions", "judged", "in the file", "share");
	words_add(&names, SYMBOLS_NO_MODULE);
	words_each(name, &names) {
		const struct interned *count =
			intern_find(judged, name, strlen(name));
		uint64_t all = count ? count_all(task, name) : 0;

		if (count)
			WORDS_ADD(&cells, phrase_printable(name),
				  phrase_count(count->value),
				  all ? phrase_count(all) : "-",
				  all ? phrase_percent(count->value, all) :
					"-");
	}
	putchar('\n');
	report_table(&cells, 4);
}

void instructions_emit(json_t *json, const struct run *run)
{
	const struct results *results = run->state;
	const struct intern *judged = &results->module_instructions;

	if (run->reported)
		emit_number(json, "instructions", results->instructions);
	for (size_t i = 0; i < judged->count; i++) {
		const char *name = judged->entry[i].bytes;
		json_t *module = emit_object(
			emit_object(json, "module_instructions"), name);
		uint64_t all = count_all(run, name);

		emit_number(module, "judged", judged->entry[i].value);
		if (all)
			emit_number(module, "all", all);
	}
}
