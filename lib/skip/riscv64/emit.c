/*
 * Copying riscv64's instructions. A store needs a base register, so the copy keeps
 * the state's address in tp, which compiled code seldom reads and never writes.
 * t1 is the scratch register.
 */
#include "lib/isa/riscv64/encoding.h"
#include "lib/skip/block.h"

#define TP 4
#define T1 6

#define OPCODE_LOAD_FP 0x07
#define OPCODE_STORE_FP 0x27
#define OPCODE_MADD 0x43
#define OPCODE_NMADD 0x4f
#define OPCODE_OP_FP 0x53
#define OPCODE_OP_V 0x57

#define FUNCT3_SLLI 1
#define FUNCT3_BNE 1
#define FUNCT3_BGE 5
#define FUNCT3_ANDI 7
#define C_NOP 0x0001

#define JAL_REACH (1 << 20)

const uint32_t emit_save_size = 4, emit_stub_size = 12;

static void put(struct block *block, uint32_t word)
{
	block_put(block, word);
	if (encoding_length(word) == 4)
		block_put(block, word >> 16);
}

static void put_i(struct block *block, uint32_t opcode, uint32_t funct3,
		  uint32_t rd, uint32_t rs1, uint64_t immediate)
{
	put(block, opcode | rd << 7 | funct3 << 12 | rs1 << 15 |
			   (uint32_t)immediate << 20);
}

/* lui or auipc, for a value whose low 12 bits the next instruction adds. */
static void put_u(struct block *block, uint32_t opcode, uint32_t rd,
		  uint64_t value)
{
	put(block, opcode | rd << 7 | ((uint32_t)(value + 0x800) & ~0xfffu));
}

/* A branch forward by less than 32 bytes. */
static void put_b(struct block *block, uint32_t funct3, uint32_t rs1,
		  uint32_t rs2, uint32_t distance)
{
	put(block, OPCODE_BRANCH | distance << 7 | funct3 << 12 | rs1 << 15 |
			   rs2 << 20);
}

static void put_load(struct block *block, uint32_t reg, uint32_t offset)
{
	put_i(block, OPCODE_LOAD, FUNCT3_DOUBLE, reg, TP, offset);
}

static void put_store(struct block *block, uint32_t reg, uint32_t offset)
{
	put_i(block, OPCODE_STORE, FUNCT3_DOUBLE, offset % 32, TP,
	      offset / 32 * 32 | reg);
}

/* For a value of up to 43 bits and a sign. */
static void put_constant(struct block *block, uint32_t reg, uint64_t value)
{
	uint64_t high = (uint64_t)((int64_t)(value + 0x800) >> 12);

	put_u(block, OPCODE_LUI, reg, high);
	put_i(block, OPCODE_OP_IMM, 0, reg, reg, high);
	put_i(block, OPCODE_OP_IMM, FUNCT3_SLLI, reg, reg, 12);
	put_i(block, OPCODE_OP_IMM, 0, reg, reg, value);
}

static void put_far_jump(struct block *block, uint32_t link, uint32_t to)
{
	uint64_t distance = (uint64_t)to - block_here(block);

	put_u(block, OPCODE_AUIPC, T1, distance);
	put_i(block, OPCODE_JALR, 0, link, T1, distance);
}

void emit_jump(struct block *block, uint32_t to)
{
	uint32_t distance = to - block_here(block);

	if (distance + JAL_REACH < 2 * JAL_REACH) {
		put(block, OPCODE_JAL | (distance & 0xff000) |
				   (distance >> 11 & 1) << 20 |
				   (distance & 0x7fe) << 20 |
				   (distance >> 20) << 31);
		return;
	}
	put_store(block, T1, STATE_SCRATCH);
	put_far_jump(block, 0, to + emit_save_size);
}

void emit_head(struct block *block, uint8_t steps)
{
	put_store(block, T1, STATE_SCRATCH);
	put_load(block, T1, STATE_BUDGET);
	put_i(block, OPCODE_OP_IMM, 0, T1, T1, -(uint64_t)steps);
	put_store(block, T1, STATE_BUDGET);
	put_b(block, FUNCT3_BGE, T1, 0, 6);
	block_may_trap(block, T1);
	put(block, C_EBREAK);
	put_load(block, T1, STATE_SCRATCH);
}

/* jalr, or with a base of 0, jal to the address `offset`. */
static void put_transfer(struct block *block, uint32_t link, uint32_t base,
			 uint64_t offset)
{
	put_store(block, T1, STATE_SCRATCH);
	if (base) {
		put_i(block, OPCODE_OP_IMM, 0, T1, base, offset);
		put_i(block, OPCODE_OP_IMM, FUNCT3_ANDI, T1, T1, ~UINT64_C(1));
	} else {
		put_constant(block, T1, offset & ~UINT64_C(1));
	}
	put_store(block, T1, STATE_TARGET);
	if (link)
		put_constant(block, link,
			     block->point->pc + block->point->length);
	if (link == T1)
		put_store(block, T1, STATE_SCRATCH);
	while (block_here(block) % 8)
		put(block, C_NOP);
	put_far_jump(block, T1, block_routine(block));
	block_put_site(block, T1);
}

static void put_fork(struct block *block, uint32_t funct3, uint32_t rs1,
		     uint32_t rs2, uint64_t target)
{
	put_b(block, funct3, rs1, rs2, 4 + emit_stub_size);
	block_put_stub(block, block->point->pc + block->point->length);
	block_put_stub(block, target);
}

static bool copy_full_branch(struct block *block, uint32_t word)
{
	uint64_t offset = encoding_jump_offset(word);
	uint64_t target = block->point->pc + offset;

	if (OPCODE(word) == OPCODE_BRANCH) {
		if (RS1(word) == TP || RS2(word) == TP)
			return false;
		put_fork(block, FUNCT3(word), RS1(word), RS2(word), target);
	} else if (OPCODE(word) == OPCODE_JAL && !RD(word)) {
		block_put_stub(block, target);
	} else if (RD(word) == TP ||
		   (OPCODE(word) == OPCODE_JALR && RS1(word) == TP)) {
		return false;
	} else if (OPCODE(word) == OPCODE_JAL) {
		put_transfer(block, RD(word), 0, target);
	} else {
		put_transfer(block, RD(word), RS1(word), offset);
	}
	return true;
}

/* cm.popret and cm.popretz become a cm.pop and a return. */
static void copy_popret(struct block *block, uint32_t word)
{
	block_may_trap(block, 0);
	put(block, word ^ CM_OPCODE(word) ^ CM_POP);
	if (CM_OPCODE(word) == CM_POPRETZ)
		put_i(block, OPCODE_OP_IMM, 0, CPU_ARGUMENT, 0, 0);
	put_transfer(block, 0, CPU_LINK, 0);
}

static bool copy_compressed_branch(struct block *block, uint32_t word)
{
	uint64_t target = block->point->pc + encoding_jump_offset(word);

	if (C_OPCODE(word) == C_J)
		block_put_stub(block, target);
	else if (C_OPCODE(word) == C_BEQZ || C_OPCODE(word) == C_BNEZ)
		put_fork(block, C_OPCODE(word) == C_BNEZ ? FUNCT3_BNE : 0,
			 8 + RD(word) % 8, 0, target);
	else if (cm_returns(word))
		copy_popret(block, word);
	else if (CM_IS_TABLE_JUMP(word) || RD(word) == TP)
		return false;
	else
		put_transfer(block, word & C_LINK ? CPU_LINK : 0, RD(word), 0);
	return true;
}

/* Whether the field rd may name an integer register. */
static bool may_write(uint32_t word)
{
	if (encoding_length(word) == 2)
		return word % 4 && word >> 13 < (word % 4 == 1 ? 4u : 5u) &&
		       C_OPCODE(word) != C_FLDSP;
	switch (OPCODE(word)) {
	case OPCODE_LOAD_FP:
	case OPCODE_STORE:
	case OPCODE_STORE_FP:
	case OPCODE_MADD ... OPCODE_NMADD:
		return false;
	case OPCODE_OP_FP: /* comparisons, conversions and moves */
		return FUNCT5(word) >= 0x14 && FUNCT5(word) % 4 == 0;
	case OPCODE_OP_V: /* vsetvl, and moves and counts to a scalar */
		return FUNCT3(word) == 7 ||
		       (FUNCT3(word) == 2 && word >> 26 == 0x10);
	default:
		return true;
	}
}

/* Giving tp back to an instruction that only seems to read it does no harm. */
static bool may_read_tp(uint32_t word)
{
	if (encoding_length(word) == 2)
		return word % 4 == 2 && (word >> 2 & 31) == TP;
	return RS1(word) == TP || RS2(word) == TP;
}

bool emit_instruction(struct block *block)
{
	const struct point *point = block->point;
	uint32_t word = 0;

	encoding_fetch(&word, block->view, point->pc);
	if (point->kind != BRANCH_NONE)
		return point->length == 2 ?
			       copy_compressed_branch(block, word) :
			       copy_full_branch(block, word);
	if ((RD(word) == TP && may_write(word)) || word == C_EBREAK ||
	    (OPCODE(word) == OPCODE_SYSTEM && !FUNCT3(word)))
		return false;
	if (OPCODE(word) == OPCODE_AUIPC) {
		put_constant(block, RD(word),
			     point->pc + (uint64_t)(int32_t)(word & ~0xfffu));
		return true;
	}
	if (may_read_tp(word))
		put_load(block, TP, STATE_BASE);
	block_may_trap(block, 0);
	put(block, word);
	if (may_read_tp(word))
		put_u(block, OPCODE_LUI, TP, MMU_APART);
	return true;
}

void emit_enter(struct cache_state *state, struct fwalk_regs *regs)
{
	state->base = regs->reg[TP];
	regs->reg[TP] = MMU_APART;
	__asm__ volatile("fence.i" : : : "memory");
}

void emit_leave(const struct cache_state *state, struct fwalk_regs *regs)
{
	regs->reg[TP] = state->base;
}
