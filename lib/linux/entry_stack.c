/*
 * The stack that a Linux program starts with. From sp upward it holds argc, argv,
 * the environment, the auxiliary vector, 16 random bytes, and
 * the strings. The auxiliary vector is a list of pairs, a key and a value,
 * from which the C library learns about its program and the machine.
 */
#include "lib/linux/entry_stack.h"

#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/linux/random.h"

#define AT_PHDR 3
#define AT_PHENT 4
#define AT_PHNUM 5
#define AT_PAGESZ 6
#define AT_BASE 7
#define AT_FLAGS 8
#define AT_ENTRY 9
#define AT_UID 11
#define AT_EUID 12
#define AT_GID 13
#define AT_EGID 14
#define AT_HWCAP 16
#define AT_CLKTCK 17
#define AT_SECURE 23
#define AT_RANDOM 25
#define AT_EXECFN 31
#define AT_SYSINFO_EHDR 33
#define AT_MINSIGSTKSZ 51

#define RANDOM_SIZE 16
#define STACK_ALIGN 16

/*
 * A newlib task gets only so many pairs, and then AT_NULL. More would move its sp,
 * and so change the results that users have saved.
 */
#define NEWLIB_PAIRS 3

/* Where the task sees its program headers; 0 if no segment loads them. */
static uint64_t find_headers(const struct elf *elf)
{
	struct elf_segment segment;

	for (size_t i = 0; elf_segment(elf, i, &segment); i++) {
		uint64_t offset = elf->header.e_phoff - segment.p_offset;

		if (elf_is_loaded(&segment) && offset < segment.p_filesz)
			return segment.p_vaddr + offset;
	}
	return 0;
}

static void *on_stack(const struct task *task, uint64_t address)
{
	return task->stack + (address - task->stack_low);
}

static uint64_t count_strings(struct bundle_part strings)
{
	uint64_t count = 0;

	for (size_t at = 0; at < strings.size; at++)
		count += !((const char *)strings.bytes)[at];
	return count;
}

/* Puts the text at `address`, and pointers to it at `word`. Returns their end. */
static uint64_t *put_strings(const struct task *task, uint64_t *word,
			     uint64_t address, struct bundle_part strings)
{
	const char *text = strings.bytes;

	memcpy(on_stack(task, address), text, strings.size);
	for (size_t at = 0; at < strings.size; at += strlen(text + at) + 1)
		*word++ = address + at;
	*word++ = 0;
	return word;
}

uint64_t entry_stack_build(struct task *task, const struct bundle *bundle,
			   uint64_t loader_bias)
{
	struct bundle_part arguments = bundle->arguments;
	const struct elf *elf = &task->program.elf;
	uint64_t bias = task->program.bias;
	bool is_short = elf_is_newlib_task(elf);
	uint64_t strings =
		TASK_STACK_HIGH - bundle->environment.size - arguments.size;
	uint64_t random = strings - (is_short ? 0 : RANDOM_SIZE);
	const uint64_t pairs[][2] = {
		{ AT_SYSINFO_EHDR, VDSO_ADDRESS },
		{ AT_PAGESZ, MMU_PAGE },
		{ AT_ENTRY, elf->header.e_entry + bias },
		{ AT_PHDR, find_headers(elf) + bias },
		{ AT_PHENT, sizeof(struct elf_segment) },
		{ AT_PHNUM, elf->header.e_phnum },
		{ AT_BASE, loader_bias },
		{ AT_FLAGS, 0 },
		{ AT_UID, 0 },
		{ AT_EUID, 0 },
		{ AT_GID, 0 },
		{ AT_EGID, 0 },
		{ AT_SECURE, 0 },
		{ AT_HWCAP, context_units_hwcap(&task->units) },
		{ AT_CLKTCK, TICKS_PER_SECOND },
		{ AT_MINSIGSTKSZ, task->signals.frame.size + STACK_ALIGN },
		{ AT_RANDOM, random },
		{ AT_EXECFN, arguments.size ? strings : 0 },
	};
	size_t pair_count = is_short ? NEWLIB_PAIRS : COUNT_OF(pairs);
	uint64_t argc = count_strings(arguments);
	uint64_t count = argc + count_strings(bundle->environment);
	uint64_t room = (TASK_STACK_HIGH - task->stack_low) / 2;
	/* argc, both lists and their NULLs, the pairs, and AT_NULL. */
	uint64_t words = 1 + count + 1 + 1 + 2 * (pair_count + 1);
	uint64_t sp =
		round_down(random - words * sizeof(uint64_t), STACK_ALIGN);
	uint64_t *word;

	if (TASK_STACK_HIGH - sp > room)
		report_fatal(
			REPORT_INPUT,
			"the task has too many arguments: %lu, and they must fit in half of its stack, %lu bytes",
			count, room);

	random_fill(&task->random, on_stack(task, random), strings - random);
	word = on_stack(task, sp);
	*word++ = argc;
	word = put_strings(task, word, strings, arguments);
	word = put_strings(task, word, strings + arguments.size,
			   bundle->environment);
	/* The stack is zeroed, so AT_NULL is there already. */
	memcpy(word, pairs, pair_count * sizeof(pairs[0]));
	return sp;
}
