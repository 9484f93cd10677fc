/* Zcmp and Zcmt: the decoder, and a table of a program that uses them. */
#include "fake_task.h"
#include "insn.h"

#define START 0x10000u
#define MAIN (START + 8)
#define LEAF (START + 16)
#define VECTORS 0x18000u
#define SP (FAKE_STACK + 0x100)

#define RA_S0_S1 (REG_BIT(1) | REG_BIT(8) | REG_BIT(9))
#define S2_TO_S11 (0x3ffu << 18)

static const uint64_t vectors[33] = { [0] = LEAF + 2, [32] = LEAF };

static struct fwalk_program program_of(const uint16_t *code, size_t size)
{
	return (struct fwalk_program){
		.code = { START, code, size },
		.entry = START,
		.has_zcm = true,
		.jump_vectors = { VECTORS, vectors, sizeof(vectors) },
	};
}

static struct insn decode(uint16_t half)
{
	struct fwalk_program program = program_of(&half, sizeof(half));
	struct insn insn;

	fwalk_decode_in(&insn, &program, START);
	return insn;
}

static void expect(uint16_t half, enum insn_op op, uint32_t list, uint64_t size,
		   enum insn_flow flow)
{
	struct insn insn = decode(half);

	assert_int_equal(insn.op, op);
	assert_int_equal(insn.list, list);
	assert_int_equal(insn.imm, size);
	assert_int_equal(insn.flow, flow);
}

static void test_pushes_and_pops(void **state)
{
	expect(0xb842, OP_PUSH, REG_BIT(1), 16, FLOW_NEXT);
	expect(0xb866, OP_PUSH, RA_S0_S1, 48, FLOW_NEXT);
	expect(0xb8fe, OP_PUSH, RA_S0_S1 | S2_TO_S11, 160, FLOW_NEXT);
	expect(0xba62, OP_POP, RA_S0_S1, 32, FLOW_NEXT);
	expect(0xbe62, OP_POP, RA_S0_S1, 32, FLOW_JUMP);
	expect(0xb832, OP_NONE, 0, 0, FLOW_INVALID); /* a reserved list */
	assert_int_equal(decode(0xbc42).clobbers, REG_BIT(10)); /* cm.popretz */
}

static void test_moves_and_table_jumps(void **state)
{
	assert_int_equal(decode(0xac2a).clobbers, REG_BIT(8) | REG_BIT(18));
	assert_int_equal(decode(0xac6a).clobbers, REG_BIT(10) | REG_BIT(11));
	assert_int_equal(decode(0xa002).flow, FLOW_JUMP);
	assert_int_equal(decode(0xa002).target, LEAF + 2);
	assert_int_equal(decode(0xa082).flow, FLOW_CALL);
	assert_int_equal(decode(0xa082).target, LEAF);
	/* Past the table's end, the target is unknown. */
	assert_int_not_equal(decode(0xa086).via, NO_REG);
}

static void test_a_walk(void **state)
{
	static const uint16_t code[] = {
		0x00ef, 0x0080, 0, 0, /* START: jal MAIN */
		0xb866, /* MAIN: cm.push {ra, s0-s1}, -48 */
		0xa082, /* cm.jalt 32 */
		0xbe66, 0, /* cm.popret {ra, s0-s1}, 48 */
		0xa002, /* LEAF: cm.jt 0 */
		0x8082, /* ret */
	};
	static uint64_t memory[16384];
	struct fwalk_arena arena = { memory, sizeof(memory), 0, 0 };
	struct fwalk_program program = program_of(code, sizeof(code));

	assert_int_equal(fwalk_table_build(&fake.target.table, &program,
					   FWALK_CODE_AND_CFI, &arena),
			 FWALK_OK);
	fake.regs.reg[ISA_SP] = SP;
	fake.regs.reg[ISA_RA] = MAIN + 4;
	fake_store(SP + 24, START + 4);
	for (fake.regs.pc = LEAF; fake.regs.pc <= LEAF + 2; fake.regs.pc += 2)
		FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, fake.regs.pc, MAIN + 4,
			    START + 4);
	fake.regs.pc = MAIN + 4;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, MAIN + 4, START + 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_pushes_and_pops),
		cmocka_unit_test(test_moves_and_table_jumps),
		FAKE_TEST(test_a_walk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
