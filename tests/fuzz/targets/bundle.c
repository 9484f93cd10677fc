/* The input is an initrd. What is read from it must survive being packed again. */
#include "fuzz.h"

#include "lib/log/bundle.h"

static void check_same(struct bundle_part a, struct bundle_part b)
{
	REQUIRE(a.size == b.size);
	REQUIRE(!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static void check_task(const struct bundle *task, const struct bundle *again,
		       const uint8_t *data, size_t size)
{
	const char *arguments = task->arguments.bytes;

	REQUIRE(fuzz_inside(task->elf.bytes, task->elf.size, data, size));
	REQUIRE(fuzz_inside(task->input.bytes, task->input.size, data, size));
	REQUIRE(fuzz_inside(task->tables.bytes, task->tables.size, data, size));
	REQUIRE((uintptr_t)task->elf.bytes % 8 == 0);
	REQUIRE(!task->arguments.size || !arguments[task->arguments.size - 1]);
	REQUIRE(again && !task->next == !again->next);
	check_same(task->elf, again->elf);
	check_same(task->arguments, again->arguments);
	check_same(task->input, again->input);
	check_same(task->tables, again->tables);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct bundle tasks[BUNDLE_MAX_TASKS], again[BUNDLE_MAX_TASKS];
	void *packed;

	if (bundle_read_tasks(tasks, BUNDLE_MAX_TASKS, data, size))
		return 0;
	packed = fuzz_allocate(bundle_size(tasks));
	bundle_write(tasks, packed);
	REQUIRE(!bundle_read_tasks(again, BUNDLE_MAX_TASKS, packed,
				   bundle_size(tasks)));
	for (const struct bundle *a = tasks, *b = again; a;
	     a = a->next, b = b->next)
		check_task(a, b, data, size);
	free(packed);
	return 0;
}
