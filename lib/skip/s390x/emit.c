/*
 * Copying s390x's instructions. The state is reached relative to the pc, and r1 is
 * the scratch register. Nothing that is added changes the condition code.
 */
#include "lib/isa/s390x/encoding.h"
#include "lib/skip/block.h"

#define R1 1
#define R2 2
#define ALWAYS 15
#define NOT_LOW 10 /* the mask of a comparison */

enum {
	MVCL = 0x0e00,
	CLCL = 0x0f00,
	IILF = 0xc009,
	LLIHF = 0xc00e,
	STGRL = 0xc40b,
	PFDRL = 0xc602,
};

/* SAM24, SAM31 and TRAP2 are among these. */
#define FORMAT_E 0x0100
#define TBEGIN 0xe560
#define TBEGINC 0xe561

/* Instructions with a relative operand, and the RXY opcodes that do the same. */
static const uint16_t relatives[][2] = {
	{ 0xc402, 0xe395 }, /* llhrl */
	{ 0xc404, 0xe315 }, /* lghrl */
	{ 0xc405, 0xe378 }, /* lhrl */
	{ 0xc406, 0xe391 }, /* llghrl */
	{ 0xc407, 0xe370 }, /* sthrl */
	{ LGRL, LG },	    { STGRL, STG }, { 0xc40c, 0xe314 }, /* lgfrl */
	{ 0xc40d, 0xe358 }, /* lrl */
	{ 0xc40e, 0xe316 }, /* llgfrl */
	{ 0xc40f, 0xe350 }, /* strl */
	{ 0xc604, 0xe334 }, /* cghrl */
	{ 0xc605, 0xe379 }, /* chrl */
	{ 0xc608, 0xe320 }, /* cgrl */
	{ 0xc60a, 0xe321 }, /* clgrl */
	{ 0xc60c, 0xe330 }, /* cgfrl */
	{ 0xc60d, 0xe359 }, /* crl */
	{ 0xc60e, 0xe331 }, /* clgfrl */
	{ 0xc60f, 0xe355 }, /* clrl */
};

const uint32_t emit_save_size = 6, emit_stub_size = 6;

static void put_bytes(struct block *block, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i += 2)
		block_put(block, bytes_big_endian(bytes + i, 2));
}

static void put_ril(struct block *block, unsigned int opcode, unsigned int reg,
		    uint64_t immediate)
{
	block_put(block, opcode | reg << 4);
	block_put(block, immediate >> 16);
	block_put(block, immediate);
}

/* The same, for an operand at this offset in the cache. */
static void put_relative(struct block *block, unsigned int opcode,
			 unsigned int reg, uint32_t offset)
{
	put_ril(block, opcode, reg, ((uint64_t)offset - block_here(block)) / 2);
}

static void put_rxy(struct block *block, unsigned int opcode, unsigned int reg,
		    unsigned int base, uint64_t offset)
{
	block_put(block, (opcode & 0xff00) | reg << 4);
	block_put(block, base << 12 | (offset & 0xfff));
	block_put(block, (offset >> 4 & 0xff00) | (opcode & 0xff));
}

static void put_constant(struct block *block, unsigned int reg, uint64_t value)
{
	put_ril(block, LLIHF, reg, value >> 32);
	put_ril(block, IILF, reg, value);
}

void emit_jump(struct block *block, uint32_t to)
{
	put_relative(block, BRCL, ALWAYS, to);
}

void emit_head(struct block *block, uint8_t steps)
{
	put_relative(block, STGRL, R1, STATE_SCRATCH);
	put_relative(block, LGRL, R1, STATE_BUDGET);
	put_rxy(block, LAY, R1, R1, -(uint64_t)steps);
	put_relative(block, STGRL, R1, STATE_BUDGET);
	block_put(block, (CGIJ & 0xff00) | R1 << 4 | NOT_LOW);
	block_put(block, 4);
	block_put(block, CGIJ & 0xff);
	block_may_trap(block, R1);
	put_bytes(block, context_breakpoint, sizeof(context_breakpoint));
	put_relative(block, LGRL, R1, STATE_SCRATCH);
}

/* The first byte tells the formats RIL, whose distance has 32 bits, from the rest. */
static size_t distance_size(const uint8_t *bytes)
{
	return bytes[0] >> 4 == 0xc ? 4 : 2;
}

static uint64_t relative_address(const struct block *block,
				 const uint8_t *bytes)
{
	uint64_t field = bytes_big_endian(bytes + 2, distance_size(bytes));
	int64_t halfwords = distance_size(bytes) == 4 ? (int32_t)field :
							(int16_t)field;

	return block->point->pc + 2 * (uint64_t)halfwords;
}

static uint64_t next_address(const struct block *block)
{
	return block->point->pc + block->point->length;
}

/* The branch itself decides, and then skips the first stub or does not. */
static void copy_fork(struct block *block, uint8_t *bytes)
{
	uint64_t target = relative_address(block, bytes);

	memset(bytes + 2, 0, distance_size(bytes));
	bytes[1 + distance_size(bytes)] =
		(uint8_t)((block->point->length + emit_stub_size) / 2);
	put_bytes(block, bytes, block->point->length);
	block_put_stub(block, next_address(block));
	block_put_stub(block, target);
}

/* Leaves the address that the branch goes to in r1. */
static void put_target(struct block *block, uint8_t *bytes)
{
	unsigned int opcode = encoding_opcode(bytes);

	if (opcode == BRAS || opcode == BRASL) {
		put_constant(block, R1, relative_address(block, bytes));
		return;
	}
	if (opcode == BCR || opcode == BASR) {
		block_put(block, LGR);
		block_put(block, R1 << 4 | (bytes[1] & 15));
		return;
	}
	bytes[1] = (uint8_t)(R1 << 4 | (bytes[1] & 15));
	if (opcode == BIC)
		bytes[5] = LG & 0xff;
	else
		bytes[0] = LA >> 8;
	block_may_trap(block, 0);
	put_bytes(block, bytes, block->point->length);
}

static void copy_transfer(struct block *block, uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4;
	bool is_call = block->point->kind == BRANCH_CALL;

	if (!is_call && first != ALWAYS) {
		block_put(block, BRC | first << 4);
		block_put(block, (4 + emit_stub_size) / 2);
		block_put_stub(block, next_address(block));
	}
	put_relative(block, STGRL, R1, STATE_SCRATCH);
	put_target(block, bytes);
	put_relative(block, STGRL, R1, STATE_TARGET);
	if (is_call)
		put_constant(block, first, next_address(block));
	if (is_call && first == R1)
		put_relative(block, STGRL, R1, STATE_SCRATCH);
	put_relative(block, BRASL, R1, block_routine(block));
	block_put_site(block, R1);
}

static bool copy_branch(struct block *block, uint8_t *bytes)
{
	switch (encoding_opcode(bytes)) {
	case BCR:
		/* With register 0 it only orders accesses to memory. */
		if (!(bytes[1] & 15)) {
			put_bytes(block, bytes, 2);
			block_put_stub(block, next_address(block));
			return true;
		}
		/* fall through */
	case BC:
	case BIC:
	case BAS:
	case BASR:
	case BRAS:
	case BRASL:
		copy_transfer(block, bytes);
		return true;
	case BRC:
	case BRCL:
		if (bytes[1] >> 4 == ALWAYS) {
			block_put_stub(block, relative_address(block, bytes));
			return true;
		}
		/* fall through */
	default:
		if (block->point->kind == BRANCH_DIRECT)
			copy_fork(block, bytes);
		return block->point->kind == BRANCH_DIRECT;
	}
}

/* Its target is copied too, and jumped over. Others than these count as two steps. */
static bool copy_exrl(struct block *block, const uint8_t *bytes)
{
	uint64_t address = relative_address(block, bytes);
	uint8_t target[ENCODING_MAX_LENGTH];

	if (encoding_fetch(target, block->view, address) != sizeof(target) ||
	    !view_is_constant(block->view, address) ||
	    !encoding_executes_as_one(encoding_opcode(target)))
		return false;
	block_may_trap(block, 0);
	put_ril(block, EXRL, bytes[1] >> 4, 5);
	block_put(block, BRC | ALWAYS << 4);
	block_put(block, 5);
	put_bytes(block, target, sizeof(target));
	return true;
}

static bool copy_relative(struct block *block, const uint8_t *bytes)
{
	unsigned int reg = bytes[1] >> 4, base = reg == R1 ? R2 : R1;

	for (size_t i = 0; i < COUNT_OF(relatives); i++) {
		if (relatives[i][0] != encoding_opcode(bytes))
			continue;
		put_relative(block, STGRL, base, STATE_SCRATCH);
		put_constant(block, base, relative_address(block, bytes));
		block_may_trap(block, base);
		put_rxy(block, relatives[i][1], reg, base, 0);
		put_relative(block, LGRL, base, STATE_SCRATCH);
		return true;
	}
	return encoding_opcode(bytes) == PFDRL;
}

bool emit_instruction(struct block *block)
{
	const struct point *point = block->point;
	uint8_t bytes[ENCODING_MAX_LENGTH] = { 0 };
	unsigned int opcode;

	encoding_fetch(bytes, block->view, point->pc);
	opcode = encoding_opcode(bytes);
	if (encoding_is_execute(bytes))
		return opcode == EXRL && copy_exrl(block, bytes);
	if (point->kind != BRANCH_NONE)
		return copy_branch(block, bytes);
	if (bytes[0] == LGRL >> 8 || bytes[0] == EXRL >> 8)
		return copy_relative(block, bytes);
	switch (opcode) {
	case LARL:
		put_constant(block, bytes[1] >> 4,
			     relative_address(block, bytes));
		return true;
	case BASR: /* with register 0, it reads the pc */
		put_constant(block, bytes[1] >> 4, next_address(block));
		return true;
	case BALR:
	case BASSM:
	case FORMAT_E:
	case SVC:
	case MVCL: /* an interrupt splits these two */
	case CLCL:
		return false;
	default:
		opcode = (unsigned int)bytes_big_endian(bytes, 2);
		if (opcode == TBEGIN || opcode == TBEGINC)
			return false;
		block_may_trap(block, 0);
		put_bytes(block, bytes, point->length);
		return true;
	}
}

void emit_enter(struct cache_state *state, struct fwalk_regs *regs)
{
	(void)state;
	(void)regs;
}

void emit_leave(const struct cache_state *state, struct fwalk_regs *regs)
{
	(void)state;
	(void)regs;
}
