/*
 * Stepping by program-event recording. With the PSW's PER bit on, and all
 * addresses watched for instruction fetches, each instruction is followed by a
 * program interruption.
 */
#include "arch/s390x/lowcore.h"
#include "arch/step.h"
#include "lib/isa/s390x/encoding.h"

/* Added to the code of any exception that the same instruction causes. */
#define CODE_PER_EVENT 0x80
#define CODE_MASK 0xffff

const char step_method[] = "per";

/* Loading a control register is slow in an emulator, so look first. */
static void watch_every_fetch(void)
{
	static const uint64_t wanted[3] = { CR9_INSTRUCTION_FETCH, 0,
					    UINT64_MAX };
	uint64_t events;

	__asm__ volatile("stctg 9, 9, %0" : "=Q"(events));
	if (events != wanted[0])
		__asm__ volatile("lctlg 9, 11, %0" : : "Q"(wanted));
}

static struct mmu_space active_space(void)
{
	uint64_t asce;

	__asm__ volatile("stctg 1, 1, %0" : "=Q"(asce));
	return (struct mmu_space){ .root = (uint64_t *)round_down(asce,
								  MMU_PAGE) };
}

struct step_result step_once(struct context *context)
{
	struct mmu_space space = active_space();
	struct view view = mmu_view(&space, &context->regs);
	uint8_t bytes[ENCODING_MAX_LENGTH] = { 0 };
	bool fetched = encoding_fetch(bytes, &view, context->regs.pc);
	bool counts_twice = false;
	int trap;

	if (fetched && encoding_is_execute(bytes)) {
		fetched = encoding_fetch_target(bytes, &view, view.regs->pc);
		counts_twice =
			!encoding_executes_as_one(encoding_opcode(bytes));
	}
	/* A system call stops by itself, and its event would come in trap_svc. */
	if (fetched && encoding_opcode(bytes) != SVC) {
		watch_every_fetch();
		context->status |= PSW_PER;
	}
	trap = context_run(context);
	context->status &= ~(uint64_t)PSW_PER;
	if (trap != TRAP_FAULT)
		return (struct step_result){ trap, trap == TRAP_SYSCALL };
	if ((context->cause & CODE_MASK) == CODE_PER_EVENT)
		return (struct step_result){ TRAP_DONE, 1u + counts_twice };
	context->cause &= ~(uint64_t)CODE_PER_EVENT;
	return (struct step_result){ TRAP_FAULT, 0 };
}
