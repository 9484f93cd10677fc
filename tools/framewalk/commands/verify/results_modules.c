/* Scores by module. A step counts for the module that holds its pc. */
#include "commands/verify/results.h"
#include "lib/elf/elf.h"

static bool is_whole(const struct results *results,
		     const struct walker_results *walker)
{
	uint64_t judged = 0, failed = 0;

	for (size_t i = 0; i < results->module_judged.count; i++)
		judged += results->module_judged.entry[i].value;
	array_each(site, &walker->sites)
		failed += site->count;
	return judged == verdicts_judged(&walker->all.verdicts) &&
	       failed == verdicts_failed(&walker->all.verdicts);
}

bool results_in_module(const struct run *task,
		       const struct walker_results *walker, const char *module,
		       struct verdict_counts *counts)
{
	const struct results *results = task->state;
	const struct interned *judged =
		intern_find(&results->module_judged, module, strlen(module));

	*counts = (struct verdict_counts){ 0 };
	if (!judged || !is_whole(results, walker))
		return false;
	array_each(site, &walker->sites)
		if (text_equal(symbols_module_name(results_site_symbols(task,
									site),
						   site->pc),
			       module))
			fields_add(counts, &site->verdicts,
				   verdict_counts_fields);
	counts->exact = judged->value - verdicts_failed(counts);
	return true;
}

void results_identify_libraries(const struct run *task)
{
	struct results *results = task->state;

	array_each(module, &task->layouts.modules) {
		const struct buffer *image =
			&object_read((*module)->object)->program->image;

		if ((*module)->is_library)
			*intern_text_value(&results->libraries,
					   (*module)->name) =
				elf_identity(image->bytes, image->size);
	}
}
