#include "lib/judge/module_steps.h"

#include "lib/base/pool.h"
#include "lib/log/log_writer.h"

static struct module_tally *find(struct module_steps *steps,
				 const struct view *view, uint64_t pc)
{
	struct module_tally wanted = { .home = view->module_version,
				       .first_pc = pc };
	struct module_tally **link = &steps->first;

	module_each(module, view->modules) {
		if (pc < module->code_low || pc >= module->code_high)
			continue;
		wanted.module = module;
		wanted.low = module->code_low;
		wanted.size = module->code_high - module->code_low;
	}
	/* What is in no module now may have been in one before. */
	for (; *link; link = &(*link)->next)
		if ((*link)->module == wanted.module &&
		    (*link)->low == wanted.low &&
		    (wanted.module || (*link)->home == wanted.home))
			return *link;
	*link = pool_take(sizeof(wanted));
	**link = wanted;
	return *link;
}

uint64_t module_steps_add(struct module_steps *steps, const struct view *view,
			  uint64_t pc, uint64_t count)
{
	struct module_tally *tally = steps->current;

	if (!tally || pc - tally->low >= tally->size ||
	    steps->layout != view->module_version) {
		tally = steps->current = find(steps, view, pc);
		steps->layout = view->module_version;
	}
	tally->steps += count;
	return tally->home;
}

void module_steps_log(const struct module_steps *steps, uint64_t task)
{
	for (const struct module_tally *one = steps->first; one;
	     one = one->next) {
		log_begin("module-steps");
		log_put_task(task);
		log_put_layout(one->home);
		log_put_address("pc", one->first_pc);
		log_put_number("steps", one->steps);
		log_end();
	}
}
