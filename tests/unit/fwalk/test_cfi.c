/*
 * The forms of CFI that assemblers do not write but the ABIs allow. Each test
 * describes the same function in another way, and expects the same chain:
 *
 *	F + 0   the return address is in its register
 *	F + 8   FRAME bytes are pushed, and the return address is at CFA - 8
 *
 * F is called from the outermost function, at START.
 */
#include <string.h>

#include "fake_task.h"

#define START 0x10000u
#define RETURN (START + 4)
#define F 0x10040u
#define F_SIZE 0x40u
#define SECTION 0x18000u
#define FRAME 64
#define SP (FAKE_STACK + 0x100)
#define CFA (SP + FRAME + ISA_CFA_BIAS)

/* A LEB128 number of two bytes. */
#define LEB2(number) (uint8_t)(0x80 | ((number)&0x7f)), (((number) >> 7) & 0x7f)
#define PUSHED LEB2(FRAME + ISA_CFA_BIAS)
#define ADVANCE_8 0x48
#define CFA_OFFSET 0x0e, PUSHED
#define RA_SAVED (0x80 | ISA_RA), 1
#define USUAL ADVANCE_8, CFA_OFFSET, RA_SAVED

#define BYTES(...)                        \
	(const uint8_t[]){ __VA_ARGS__ }, \
		sizeof((const uint8_t[]){ __VA_ARGS__ })

struct style {
	bool debug_frame;
	bool dwarf64;
	unsigned int version;
	const char *augmentation;
	uint8_t encoding;
};

static const struct style usual = { .version = 1,
				    .augmentation = "zR",
				    .encoding = 0x1b };

static uint8_t section[512];
static size_t used;

static void put_at(size_t at, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++)
		section[at + (ISA_BIG_ENDIAN ? size - 1 - i : i)] =
			(uint8_t)(number >> 8 * i);
}

static void put(uint64_t number, size_t size)
{
	put_at(used, number, size);
	used += size;
}

static void put_bytes(const void *bytes, size_t size)
{
	memcpy(section + used, bytes, size);
	used += size;
}

static void put_pointer(uint64_t number, unsigned int encoding)
{
	static const size_t sizes[8] = { 8, 0, 2, 4, 8 };

	while (encoding == 0x50 && used % 8)
		put(0, 1);
	if ((encoding & 0x70) == 0x10)
		number -= SECTION + used;
	if (sizes[encoding & 7]) {
		put(number, sizes[encoding & 7]);
		return;
	}
	for (int i = 0; i < 4; i++) /* LEB128, padded */
		put((number >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0), 1);
}

/* Leaves room for a record's length, and returns where its id goes. */
static size_t begin(const struct style *style)
{
	if (style->dwarf64)
		put(0xffffffff, 4);
	put(0, style->dwarf64 ? 8 : 4);
	return used;
}

static void finish(const struct style *style, size_t id)
{
	size_t size = style->dwarf64 ? 8 : 4;

	put_at(id - size, used - id, size);
}

static size_t id_size(const struct style *style)
{
	return style->dwarf64 && style->debug_frame ? 8 : 4;
}

static void put_cie(const struct style *style)
{
	size_t id = begin(style), length;

	put(style->debug_frame ? UINT64_MAX : 0, id_size(style));
	put(style->version, 1);
	put_bytes(style->augmentation, strlen(style->augmentation) + 1);
	if (style->version == 4)
		put_bytes(BYTES(8, 0));
	put_bytes(BYTES(1, 0x78, ISA_RA)); /* alignments 1 and -8 */
	if (style->augmentation[0] == 'z') {
		length = used++;
		if (strchr(style->augmentation, 'P'))
			put_bytes(BYTES(0x9b, 1, 2, 3, 4, 0x1b)); /* and L */
		put(style->encoding, 1);
		put_at(length, used - length - 1, 1);
	}
	put_bytes(BYTES(0x0c, ISA_SP, LEB2(ISA_CFA_BIAS)));
	finish(style, id);
}

static void put_fde(const struct style *style, uint64_t start,
		    const uint8_t *program, size_t size)
{
	size_t id = begin(style);

	put(style->debug_frame ? 0 : id, id_size(style));
	put_pointer(start, style->encoding);
	put_pointer(F_SIZE, style->encoding & 0x0f);
	if (strchr(style->augmentation, 'L'))
		put_bytes(BYTES(4, 9, 9, 9, 9));
	else if (style->augmentation[0] == 'z')
		put(0, 1);
	put_bytes(program, size);
	finish(style, id);
}

/* Builds a table in which `program` describes F, and stops at F + 8. */
static void describe(const struct style *style, const uint8_t *program,
		     size_t size)
{
	static uint64_t memory[8192];
	static const uint8_t code[2 * F_SIZE];
	struct fwalk_arena arena = { memory, sizeof(memory), 0, 0 };
	struct fwalk_program task = { .code = { START, code, sizeof(code) } };

	used = 0;
	put_cie(style);
	put_fde(style, START, BYTES(0x07, ISA_RA));
	put_fde(style, 0x4000, BYTES(USUAL)); /* dropped by the linker */
	put_fde(style, F, program, size);
	*(style->debug_frame ? &task.debug_frame : &task.eh_frame) =
		(struct fwalk_region){ SECTION, section, used };
	assert_int_equal(fwalk_table_build(&fake.target.table, &task,
					   FWALK_CFI_ALONE, &arena),
			 FWALK_OK);
	fake.regs.pc = F + 8;
	fake.regs.reg[ISA_SP] = SP;
	fake.regs.reg[ISA_RA] = F + 2;
	fake_store(CFA - 8, RETURN);
}

static void expect_whole(const struct style *style, const uint8_t *program,
			 size_t size)
{
	describe(style, program, size);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, F + 8, RETURN);
	fake.regs.pc = F + 6;
	fake.regs.reg[ISA_RA] = RETURN + 2;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, F + 6, RETURN + 2);
}

static void expect_unsupported(const uint8_t *program, size_t size)
{
	describe(&usual, program, size);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_UNSUPPORTED, F + 8);
}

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
		{ .version = 3, .augmentation = "zRS", .encoding = 0x1b },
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

#define ORDERED(low, high) (ISA_BIG_ENDIAN ? (high) : (low))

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
	expect_whole(&usual, BYTES(0x2e, 16, 0x2f, 70, 1, 0x14, ISA_SP, 0, 0x15,
				   71, 0x7f, 0x10, 72, 1, 0xe0, 0x00, USUAL));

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
		FAKE_TEST(test_corrupt_stacks),
		FAKE_TEST(test_chain_is_cut_only_if_there_is_more),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
