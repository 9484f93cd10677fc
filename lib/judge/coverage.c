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
	size_t count;
	const struct elf_symbol *symbols = elf_symbols(elf, &count);
	uint64_t end = elf->code_high;

	if (symbol->st_size || symbol->st_value >= end)
		return symbol->st_size;
	for (size_t i = 0; i < count; i++)
		if (elf_is_function(&symbols[i]) &&
		    symbols[i].st_value > symbol->st_value)
			end = smaller(end, symbols[i].st_value);
	return end - symbol->st_value;
}

static void choose_in(struct coverage *coverage, const struct elf *elf,
		      const char *names)
{
	size_t count, size;
	const struct elf_symbol *symbols = elf_symbols(elf, &count);
	const char *strings = elf_section_named(elf, ".strtab", &size);

	for (const struct elf_symbol *symbol = symbols;
	     symbol < symbols + count; symbol++)
		if (elf_is_function(symbol) && symbol->st_name < size &&
		    is_named(strings + symbol->st_name, size - symbol->st_name,
			     names))
			coverage->chosen[coverage->chosen_count++] =
				(struct coverage_range){ symbol->st_value,
							 size_of(symbol, elf) };
}

void coverage_choose(struct coverage *coverage, const struct elf *elf,
		     const char *names)
{
	struct elf vdso = elf_of_ours(vdso_file().bytes, vdso_file().size);
	size_t count, vdso_count;

	if (!names)
		return;
	elf_symbols(elf, &count);
	elf_symbols(&vdso, &vdso_count);
	coverage->chosen =
		pool_take((count + vdso_count) * sizeof(*coverage->chosen));
	choose_in(coverage, elf, names);
	choose_in(coverage, &vdso, names);
}

bool coverage_is_chosen(const struct coverage *coverage, uint64_t pc)
{
	for (size_t i = 0; i < coverage->chosen_count; i++)
		if (pc - coverage->chosen[i].start < coverage->chosen[i].size)
			return true;
	return !coverage->chosen;
}

void coverage_visit(struct coverage *coverage, uint64_t pc)
{
	struct coverage_visit **link =
		&coverage->bucket[pc / 2 % COVERAGE_BUCKETS];

	while (*link && (*link)->pc != pc)
		link = &(*link)->next;
	if (!*link) {
		*link = pool_take_zeroed(sizeof(**link));
		(*link)->pc = pc;
	}
	(*link)->count++;
}

static void log_visits(const struct task *task, const uint64_t *pcs,
		       const uint64_t *counts, size_t size)
{
	log_begin("visits");
	task_log_number(task);
	log_put_list("pcs", pcs, size);
	log_put_list("counts", counts, size);
	log_end();
}

void coverage_log(const struct coverage *coverage, const struct task *task)
{
	uint64_t pcs[LOG_VISITS], counts[LOG_VISITS];
	size_t size = 0;

	for (size_t i = 0; i < COVERAGE_BUCKETS; i++) {
		for (const struct coverage_visit *visit = coverage->bucket[i];
		     visit; visit = visit->next) {
			pcs[size] = visit->pc;
			counts[size++] = visit->count;
			if (size == LOG_VISITS) {
				log_visits(task, pcs, counts, size);
				size = 0;
			}
		}
	}
	if (size)
		log_visits(task, pcs, counts, size);
}
