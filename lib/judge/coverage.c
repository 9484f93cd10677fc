#include "lib/judge/coverage.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"

/* `symbol` may lack its zero byte, so only `room` bytes of it are read. */
static bool is_named(const char *symbol, size_t room, const char *names)
{
	for (;;) {
		size_t length = 0;

		while (names[length] && names[length] != ',')
			length++;
		if (length < room && !memcmp(symbol, names, length) &&
		    (!symbol[length] || symbol[length] == '.'))
			return true;
		if (!names[length])
			return false;
		names += length + 1;
	}
}

/* A function of no stated size, as in assembly, reaches to the next one. */
static uint64_t size_of(const struct elf_symbol *symbol, const struct elf *elf)
{
	uint64_t end = elf->code_high;
	struct elf_symbol other;

	if (symbol->st_size || symbol->st_value >= end)
		return symbol->st_size;
	for (size_t i = 0; elf_symbol(elf, i, &other); i++)
		if (elf_is_function(&other) &&
		    other.st_value > symbol->st_value)
			end = smaller(end, other.st_value);
	return end - symbol->st_value;
}

static void add_range(struct coverage *coverage, struct coverage_range range)
{
	size_t size = coverage->chosen_count * sizeof(range);

	if (coverage->chosen_count == coverage->chosen_room) {
		coverage->chosen_room = 2 * coverage->chosen_room + 1;
		coverage->chosen =
			memcpy(pool_take(coverage->chosen_room * sizeof(range)),
			       coverage->chosen, size);
	}
	coverage->chosen[coverage->chosen_count++] = range;
}

static void choose_in(struct coverage *coverage, const struct module *module,
		      const char *names)
{
	const struct elf *elf = &module->elf;
	struct elf_section strings = elf_symbol_names(elf);
	const char *text = (const char *)elf->bytes + strings.sh_offset;
	struct elf_symbol symbol;

	for (size_t i = 0; elf_symbol(elf, i, &symbol); i++)
		if (elf_is_function(&symbol) &&
		    symbol.st_name < strings.sh_size &&
		    is_named(text + symbol.st_name,
			     strings.sh_size - symbol.st_name, names))
			add_range(coverage,
				  (struct coverage_range){
					  symbol.st_value + module->bias,
					  size_of(&symbol, elf) });
}

void coverage_choose(struct coverage *coverage, const struct module *modules,
		     const char *names)
{
	if (!names)
		return;
	coverage->is_partial = true;
	coverage->chosen_count = 0;
	module_each(module, modules)
		choose_in(coverage, module, names);
}

void coverage_choose_code(struct coverage *coverage,
			  const struct module *modules, const uint64_t *code,
			  size_t count)
{
	for (; count--; code += 3)
		module_each(module, modules)
			if (module_key(module) == code[0])
				add_range(coverage,
					  (struct coverage_range){
						  code[1] + module->bias,
						  code[2] });
}

bool coverage_is_chosen(const struct coverage *coverage, uint64_t pc)
{
	for (size_t i = 0; i < coverage->chosen_count; i++)
		if (pc - coverage->chosen[i].start < coverage->chosen[i].size)
			return true;
	return !coverage->is_partial;
}

void coverage_visit(struct coverage *coverage, uint64_t pc, uint64_t home)
{
	struct coverage_visit **link =
		&coverage->bucket[pc / 2 % COVERAGE_BUCKETS];

	while (*link && ((*link)->pc != pc || (*link)->home != home))
		link = &(*link)->next;
	if (!*link) {
		*link = pool_take_zeroed(sizeof(**link));
		(*link)->pc = pc;
		(*link)->home = home;
	}
	(*link)->count++;
}

static void log_visits(uint64_t task, uint64_t home, const uint64_t *pcs,
		       const uint64_t *counts, size_t size)
{
	log_begin("visits");
	log_put_task(task);
	log_put_layout(home);
	log_put_list("pcs", pcs, size);
	log_put_list("counts", counts, size);
	log_end();
}

/* Logs the pcs of one home. Returns the next home, or UINT64_MAX. */
static uint64_t log_home(const struct coverage *coverage, uint64_t task,
			 uint64_t home)
{
	uint64_t next = UINT64_MAX;
	uint64_t pcs[LOG_VISITS], counts[LOG_VISITS];
	size_t size = 0;

	for (size_t i = 0; i < COVERAGE_BUCKETS; i++) {
		for (const struct coverage_visit *visit = coverage->bucket[i];
		     visit; visit = visit->next) {
			if (visit->home > home)
				next = smaller(next, visit->home);
			if (visit->home != home)
				continue;
			pcs[size] = visit->pc;
			counts[size++] = visit->count;
			if (size == LOG_VISITS) {
				log_visits(task, home, pcs, counts, size);
				size = 0;
			}
		}
	}
	if (size)
		log_visits(task, home, pcs, counts, size);
	return next;
}

void coverage_log(const struct coverage *coverage, uint64_t task)
{
	for (uint64_t home = 0; home != UINT64_MAX;)
		home = log_home(coverage, task, home);
}
