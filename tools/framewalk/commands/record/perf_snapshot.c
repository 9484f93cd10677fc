/*
 * perf's registers are those of Linux's <asm/perf_regs.h>. riscv64: the pc, then x1
 * to x31. s390x: r0 to r15, f0 to f15, the PSW's mask, and the pc.
 *
 * The stack is written as words in the file's byte order. That is what perf makes
 * of a real s390x file on such a host, since it swaps a sample word by word.
 */
#include "commands/record/perf_snapshot.h"

#include <elf.h>
#include <linux/perf_event.h>

#include "fwalk.h"

static const struct field snapshot_fields[] = {
	FIELD(perf_snapshot, task),
	FIELD(perf_snapshot, n),
	FIELD(perf_snapshot, pc),
	FIELD(perf_snapshot, status),
	FIELD(perf_snapshot, regs),
	FIELD(perf_snapshot, stack),
	{ 0 },
};

void perf_snapshot_take(struct perf_snapshot *snapshot,
			const struct log_record *record)
{
	free(snapshot->regs.item);
	free(snapshot->stack.item);
	*snapshot = (struct perf_snapshot){ 0 };
	fields_read(snapshot, snapshot_fields, record);
	if (snapshot->regs.count != FWALK_REGISTERS)
		fail_input("the log has a malformed snapshot");
}

static size_t register_count(const struct isa *isa)
{
	return FWALK_REGISTERS + (isa->elf_machine == EM_S390 ? 2 : 0);
}

uint64_t perf_snapshot_mask(const struct isa *isa)
{
	return (UINT64_C(1) << register_count(isa)) - 1;
}

size_t perf_snapshot_put(const struct perf_snapshot *snapshot,
			 const struct isa *isa, const struct sample *sample,
			 uint64_t *words, size_t room)
{
	uint64_t *regs = words + 1, *stack = regs + register_count(isa) + 1;
	size_t count = room - (size_t)(stack - words) - 1;

	/* A serial line may have lost it. */
	if (!snapshot->regs.count || snapshot->task != sample->task ||
	    snapshot->n != sample->number) {
		words[0] = PERF_SAMPLE_REGS_ABI_NONE;
		words[1] = 0;
		return 2;
	}
	words[0] = PERF_SAMPLE_REGS_ABI_64;
	memcpy(regs, snapshot->regs.item, FWALK_REGISTERS * sizeof(*regs));
	if (isa->elf_machine == EM_S390) {
		regs[FWALK_REGISTERS] = snapshot->status;
		regs[FWALK_REGISTERS + 1] = snapshot->pc;
	} else {
		regs[0] = snapshot->pc;
	}

	/* Its size comes before it, and how much of that is valid after it. */
	count = count < snapshot->stack.count ? count : snapshot->stack.count;
	stack[-1] = count * sizeof(*stack);
	if (count) {
		memcpy(stack, snapshot->stack.item, stack[-1]);
		stack[count++] = stack[-1];
	}
	return (size_t)(stack - words) + count;
}
