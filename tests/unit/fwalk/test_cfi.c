/* The forms of CFI that assemblers do not write but the ABIs allow. */
#include "fake_cfi.h"

static void test_pointer_encodings(void **state)
{
	static const uint8_t encodings[] = {
		0x00, 0x01, 0x03, 0x04, 0x09, 0x0b,
		0x0c, 0x10, 0x19, 0x1b, 0x1c, 0x50
	};
	struct style style = usual;

	for (size_t i = 0; i < sizeof(encodings); i++) {
		style.encoding = encodings[i];
		expect_whole(&style, BYTES(USUAL));
	}
}

static void test_record_formats(void **state)
{
	static const struct style styles[] = {
		{ .version = 1, .augmentation = "" },
		{ .version = 3, .augmentation = "zPLR", .encoding = 0x1b },
		{ .version = 1, .augmentation = "zR", .dwarf64 = true },
		{ .version = 1, .augmentation = "", .debug_frame = true },
		{ .version = 4, .augmentation = "", .debug_frame = true },
		{ .version = 4,
		  .augmentation = "",
		  .debug_frame = true,
		  .dwarf64 = true },
	};

	for (size_t i = 0; i < sizeof(styles) / sizeof(styles[0]); i++)
		expect_whole(&styles[i], BYTES(USUAL));

	/* The caller of a signal frame is at an interrupted pc. */
	fake.target.extras = fwalk_exact_extras;
	expect_whole(&(struct style){ .version = 3,
				      .augmentation = "zRS",
				      .encoding = 0x1b },
		     BYTES(USUAL));
}

static void test_unreadable_cie_leaves_no_rule(void **state)
{
	static const struct style styles[] = {
		{ .version = 2, .augmentation = "" },
		{ .version = 1, .augmentation = "x" },
		{ .version = 1, .augmentation = "zXR" },
		{ .version = 1, .augmentation = "zR", .encoding = 0x33 },
	};

	for (size_t i = 0; i < sizeof(styles) / sizeof(styles[0]); i++) {
		describe(&styles[i], BYTES(USUAL));
		FAKE_EXPECT(fwalk_exact, FWALK_STOP_NO_RULE, F + 8);
	}
}

static void test_advances(void **state)
{
	struct style style = { .version = 1,
			       .augmentation = "zR",
			       .encoding = 1 };

	expect_whole(&usual, BYTES(0x02, 8, CFA_OFFSET, RA_SAVED));
	expect_whole(&usual, BYTES(0x03, ORDERED(8, 0), ORDERED(0, 8),
				   CFA_OFFSET, RA_SAVED));
	expect_whole(&usual, BYTES(0x04, ORDERED(8, 0), 0, 0, ORDERED(0, 8),
				   CFA_OFFSET, RA_SAVED));
	expect_whole(&style,
		     BYTES(0x01, 0xc8, 0x80, 0x04, CFA_OFFSET, RA_SAVED));
}

static void test_cfa_rules(void **state)
{
	const int factored = -(FRAME + ISA_CFA_BIAS) / 8;

	expect_whole(&usual, BYTES(ADVANCE_8, 0x0c, ISA_SP, PUSHED, RA_SAVED));
	expect_whole(&usual,
		     BYTES(ADVANCE_8, 0x12, ISA_SP, LEB2(factored), RA_SAVED));
	expect_whole(&usual, BYTES(ADVANCE_8, 0x13, LEB2(factored), RA_SAVED));
	fake.regs.reg[ISA_FP] = SP;
	expect_whole(&usual, BYTES(USUAL, 0x0d, ISA_FP));
	/* bregx sp 0; const1u 200; plus; consts the rest; minus */
	expect_whole(&usual, BYTES(ADVANCE_8, RA_SAVED, 0x0f, 10, 0x92, ISA_SP,
				   0, 0x08, 200, 0x22, 0x11,
				   LEB2(200 - FRAME - ISA_CFA_BIAS), 0x1c));
	fake_store(SP + 16, CFA - 3);
	/* breg sp 16; deref; plus_uconst 3 */
	expect_whole(&usual, BYTES(ADVANCE_8, RA_SAVED, 0x0f, 5, 0x70 + ISA_SP,
				   16, 0x06, 0x23, 3));
}

static void test_register_rules(void **state)
{
	expect_whole(&usual, BYTES(ADVANCE_8, CFA_OFFSET, 0x05, ISA_RA, 1));
	expect_whole(&usual, BYTES(ADVANCE_8, CFA_OFFSET, 0x11, ISA_RA, 1));
	expect_whole(&usual,
		     BYTES(ADVANCE_8, CFA_OFFSET, 0x10, ISA_RA, 2, 0x38, 0x1c));
	expect_whole(&usual, BYTES(ADVANCE_8, CFA_OFFSET, 0x16, ISA_RA, 3, 0x38,
				   0x1c, 0x06));
	expect_whole(&usual,
		     BYTES(ADVANCE_8, CFA_OFFSET, 0x10, ISA_RA, 3,
			   0x70 + ISA_SP, LEB2(FRAME + ISA_CFA_BIAS - 8)));
	/* Restores, and rules for registers that no walk needs. */
	expect_whole(&usual, BYTES(RA_SAVED, 0xc0 | ISA_RA, USUAL));
	expect_whole(&usual, BYTES(RA_SAVED, 0x06, ISA_RA, USUAL));
	expect_whole(&usual, BYTES(RA_SAVED, 0x08, ISA_RA, USUAL));
	expect_whole(&usual, BYTES(0x0a, 0x0a, CFA_OFFSET, RA_SAVED, 0x0b, 0x0b,
				   USUAL));
	expect_whole(&usual, BYTES(0x2e, 16, 0x2f, 70, 1, 0x14, ISA_SP,
				   ISA_CFA_BIAS / 8, 0x15, 71, 0x7f, 0x10, 72,
				   1, 0xe0, 0x00, USUAL));

	/* DWARF's register 17 is x17 on riscv64, and f2 on s390x. */
	fake.regs.reg[ISA_BIG_ENDIAN ? 18 : 17] = RETURN;
	expect_whole(&usual, BYTES(ADVANCE_8, CFA_OFFSET, 0x09, ISA_RA, 17));
}

static void test_rules_that_cannot_be_followed(void **state)
{
	expect_unsupported(
		BYTES(USUAL, 0x0f, 3, 0x70 + ISA_SP, 0, 0x20)); /* not */
	expect_unsupported(BYTES(USUAL, 0x0f, 1, 0x22)); /* an empty stack */
	expect_unsupported(BYTES(USUAL, 0x0d, 70));
	expect_unsupported(BYTES(USUAL, 0x09, ISA_RA, 70));
	expect_unsupported(BYTES(USUAL, 0x14, ISA_RA, 1));
	expect_unsupported(BYTES(USUAL, 0x0b)); /* nothing was remembered */
	expect_unsupported(BYTES(USUAL, 0x3f)); /* a vendor's instruction */
	expect_unsupported(BYTES(USUAL, 0x0e)); /* cut short */
}

/* With the extras, CFA = sp + a number that the expression `...` computes. */
#define EXPECT_SUM(number, ...)                                            \
	expect_whole(&usual, BYTES(ADVANCE_8, RA_SAVED, 0x0f,              \
				   5 + sizeof((uint8_t[]){ __VA_ARGS__ }), \
				   0x70 + ISA_SP,                          \
				   LEB2(FRAME + ISA_CFA_BIAS - (number)),  \
				   0x96, __VA_ARGS__, 0x22))

#define LIT(number) (0x30 + (number))
#define MINUS_8 0x09, 0xf8

static void test_expressions_that_need_a_recipe(void **state)
{
	fake.target.extras = fwalk_exact_extras;
	EXPECT_SUM(8, LIT(12), LIT(10), 0x1a); /* and */
	EXPECT_SUM(14, LIT(12), LIT(10), 0x21); /* or */
	EXPECT_SUM(6, LIT(12), LIT(10), 0x27); /* xor */
	EXPECT_SUM(-4, MINUS_8, LIT(2), 0x1b); /* div */
	EXPECT_SUM(2, LIT(12), LIT(10), 0x1d); /* mod */
	EXPECT_SUM(24, LIT(3), LIT(3), 0x24); /* shl */
	EXPECT_SUM(15, MINUS_8, 0x08, 60, 0x25); /* shr */
	EXPECT_SUM(-2, MINUS_8, LIT(2), 0x26); /* shra */
	EXPECT_SUM(8, MINUS_8, 0x19); /* abs */
	EXPECT_SUM(2, LIT(3), 0x1f, 0x20); /* neg, not */
	EXPECT_SUM(1, MINUS_8, LIT(2), 0x2d); /* lt */
	EXPECT_SUM(0, MINUS_8, LIT(2), 0x2a); /* ge */
	EXPECT_SUM(7, LIT(2), LIT(9), 0x16, 0x1c); /* swap, minus */
	EXPECT_SUM(9, LIT(1), LIT(2), LIT(8), 0x17, 0x1c, 0x1c); /* rot */
	EXPECT_SUM(13, LIT(2), LIT(9), 0x14, 0x22, 0x22); /* over */
	/* Counts 3 down to 0, with a branch backward. */
	EXPECT_SUM(0, LIT(3), LIT(1), 0x1c, 0x12, 0x28, ORDERED(0xfa, 0xff),
		   ORDERED(0xff, 0xfa));
	fake_store_sized(SP + 16, 40, 2);
	EXPECT_SUM(40, 0x70 + ISA_SP, 16, 0x94, 2); /* deref_size */
	if (ISA_DWARF_VLENB != UINT64_MAX) {
		fake.target.vlenb = 16;
		EXPECT_SUM(32, LIT(2), 0x92, LEB2(0x1c22), 0, 0x1e);
	}
}

static void test_expressions_that_fail(void **state)
{
	fake.target.extras = fwalk_exact_extras;
	expect_unsupported(BYTES(USUAL, 0x0f, 3, LIT(1), LIT(0), 0x1b));
	expect_unsupported(BYTES(USUAL, 0x0f, 2, LIT(1), 0x17)); /* too few */
	expect_unsupported(
		BYTES(USUAL, 0x0f, 2, LIT(1), 0xe0)); /* a vendor's */
	expect_unsupported(
		BYTES(USUAL, 0x0f, 3, 0x90, LEB2(0x1c22))); /* no vlenb */
	expect_unsupported(BYTES(USUAL, 0x0f, 3, 0x2f, ORDERED(0xfd, 0xff),
				 ORDERED(0xff, 0xfd))); /* an endless loop */
}

/* F has called itself, from a frame that lies elsewhere. */
static void test_the_rule_for_sp(void **state)
{
	const uint64_t other = SP + 0x400;

	describe(&usual, BYTES(USUAL, 0x80 | ISA_SP, 2));
	fake_store(CFA - 8, F + 20);
	fake_store(CFA - 16, other);
	fake_store(other + FRAME + ISA_CFA_BIAS - 8, RETURN);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, F + 8, F + 20, RETURN);
}

static void test_corrupt_stacks(void **state)
{
	describe(&usual, BYTES(USUAL, 0x0d, ISA_FP));
	fake.regs.reg[ISA_FP] = SP + 4;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_MISALIGNED, F + 8);
	fake.regs.reg[ISA_FP] = SP - FRAME - 8;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_BACKWARD, F + 8);
	fake.regs.reg[ISA_FP] = FAKE_SUPERVISOR;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_UNREADABLE, F + 8);
	fake.regs.reg[ISA_FP] = SP;
	fake_store(CFA - 8, FAKE_SUPERVISOR);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_BAD_ADDRESS, F + 8);
	fake_store(CFA - 8, 0);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_BAD_ADDRESS, F + 8);
	fake.regs.pc = 0;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_NO_RULE, 0);
}

static void test_chain_is_cut_only_if_there_is_more(void **state)
{
	static struct fwalk_cache cache;

	describe(&usual, BYTES(USUAL));
	fwalk_cache_clear(&cache);
	fake_store(CFA - 8, F + 20);
	fake_store(CFA + FRAME - 8, RETURN);
	for (int pass = 0; pass < 3; pass++) { /* without, cold, warm */
		fake.target.cache = pass ? &cache : NULL;
		fake.capacity = 3;
		FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, F + 8, F + 20, RETURN);
		fake.capacity = 2;
		FAKE_EXPECT(fwalk_exact, FWALK_STOP_FULL, F + 8, F + 20);
		fake.capacity = 0;
		fake_check(fwalk_exact, FWALK_STOP_FULL, NULL, 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAKE_TEST(test_pointer_encodings),
		FAKE_TEST(test_record_formats),
		FAKE_TEST(test_unreadable_cie_leaves_no_rule),
		FAKE_TEST(test_advances),
		FAKE_TEST(test_cfa_rules),
		FAKE_TEST(test_register_rules),
		FAKE_TEST(test_rules_that_cannot_be_followed),
		FAKE_TEST(test_expressions_that_need_a_recipe),
		FAKE_TEST(test_expressions_that_fail),
		FAKE_TEST(test_the_rule_for_sp),
		FAKE_TEST(test_corrupt_stacks),
		FAKE_TEST(test_chain_is_cut_only_if_there_is_more),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
