/*
 * Stepping by breakpoints. S-mode has no single-step bit, so we work out where
 * the next instruction will go, and put a c.ebreak there for the moment.
 */
#include "lib/isa/riscv64/encoding.h"
#include "arch/step.h"
#include "arch/units.h"

#define SATP_PPN ((UINT64_C(1) << 44) - 1)

#define JVT_MODE UINT64_C(63)

const char step_method[] = "breakpoint";

/* Where an instruction leads, and which register gets its return address. */
struct exit {
	uint64_t target;
	uint32_t link;
};

static bool is_taken(uint32_t funct3, uint64_t a, uint64_t b)
{
	bool holds = funct3 < 4 ? a == b :
		     funct3 < 6 ? (int64_t)a < (int64_t)b :
				  a < b;

	/* bne, bge and bgeu are the opposites of beq, blt and bltu. */
	return holds != (funct3 & 1);
}

static struct exit full_exit(uint32_t word, const struct fwalk_regs *regs)
{
	uint64_t first = regs->reg[RS1(word)];
	uint64_t offset = encoding_jump_offset(word);

	if (OPCODE(word) == OPCODE_JALR)
		return (struct exit){ (first + offset) >> 1 << 1, RD(word) };
	if (OPCODE(word) == OPCODE_JAL)
		return (struct exit){ regs->pc + offset, RD(word) };
	if (OPCODE(word) == OPCODE_BRANCH &&
	    is_taken(FUNCT3(word), first, regs->reg[RS2(word)]))
		return (struct exit){ regs->pc + offset, 0 };
	return (struct exit){ regs->pc + 4, 0 };
}

static struct exit compressed_exit(uint32_t word, const struct fwalk_regs *regs)
{
	bool zero = !regs->reg[8 + RD(word) % 8];

	if ((word & C_JUMP_MASK) == C_JUMP && RD(word))
		return (struct exit){ regs->reg[RD(word)] >> 1 << 1,
				      word & C_LINK ? CPU_LINK : 0 };
	if (C_OPCODE(word) == C_J || C_OPCODE(word) == (zero ? C_BEQZ : C_BNEZ))
		return (struct exit){ regs->pc + encoding_jump_offset(word),
				      0 };
	return (struct exit){ regs->pc + 2, 0 };
}

/* NULL if the task cannot access it so. */
static void *find(uint64_t address, unsigned int access)
{
	struct mmu_space active = {
		.root = (uint64_t *)((csr_read(satp) & SATP_PPN) * MMU_PAGE)
	};

	return mmu_find(&active, address, access);
}

/* 0 on a core that has Zcmp alone. */
static uint64_t jump_table(void)
{
	uint64_t table = 0;
	struct context probe;

	context_call(&probe, cpu_read_jvt, &table, NULL);
	return table;
}

/* A pop and a table jump take their target from memory. Failing that, they fault. */
static struct exit zcmp_exit(uint32_t word, const struct fwalk_regs *regs)
{
	const uint64_t *target = NULL;
	uint32_t link = 0;

	if (cm_returns(word)) {
		target =
			find(regs->reg[CPU_SP] + (uint64_t)cm_link_offset(word),
			     MMU_READ);
	} else if (CM_IS_TABLE_JUMP(word)) {
		target = find((jump_table() & ~JVT_MODE) + 8 * CM_INDEX(word),
			      MMU_EXECUTE);
		link = CM_INDEX(word) >= CM_FIRST_LINKING_INDEX ? CPU_LINK : 0;
	}
	return (struct exit){ target ? *target >> 1 << 1 : regs->pc + 2, link };
}

/* Returns the instruction's length, or 0 if fetching it will fault. */
static uint8_t find_exit(struct exit *exit, const struct fwalk_regs *regs)
{
	const uint16_t *low = find(regs->pc, MMU_EXECUTE);
	const uint16_t *high;

	if (!low)
		return 0;
	if (encoding_length(*low) == 2) {
		*exit = C_OPCODE(*low) == C_OPCODE(CM_PUSH) &&
					context_has_zcmp() ?
				zcmp_exit(*low, regs) :
				compressed_exit(*low, regs);
		return 2;
	}
	high = find(regs->pc + 2, MMU_EXECUTE);
	if (!high)
		return 0;
	*exit = full_exit(*low | (uint32_t)*high << 16, regs);
	return 4;
}

/* With no place for a breakpoint, the fault of the next fetch serves as one. */
static int run_to(struct context *context, uint16_t *place)
{
	uint16_t original = place ? *place : 0;
	int trap;

	if (place)
		*place = C_EBREAK;
	__asm__ volatile("fence.i" : : : "memory");
	trap = context_run(context);
	/* The instruction may have stored a new one there. */
	if (place && *place == C_EBREAK)
		*place = original;
	return trap;
}

struct step_result step_once(struct context *context)
{
	struct fwalk_regs *regs = &context->regs;
	uint64_t from = regs->pc;
	struct exit exit = { 0 };
	uint8_t length;
	int trap;

	regs->reg[0] = 0;
	length = find_exit(&exit, regs);
	/* A breakpoint would overwrite a jump into itself, so carry that out. */
	if (exit.target - from < length) {
		if (exit.link)
			regs->reg[exit.link] = from + length;
		regs->pc = exit.target;
		return (struct step_result){ TRAP_DONE, 1 };
	}
	trap = run_to(context, length ? find(exit.target, MMU_EXECUTE) : NULL);
	if (regs->pc != from && regs->pc != exit.target) {
		regs->pc = from;
		return (struct step_result){ TRAP_LOST, 0 };
	}
	if (regs->pc != from)
		return (struct step_result){ TRAP_DONE, 1 };
	return (struct step_result){ trap, trap == TRAP_SYSCALL };
}
