#include "fake_cfi.h"

#include <string.h>

const struct style usual = { .version = 1,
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

void describe(const struct style *style, const uint8_t *program, size_t size)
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

void expect_whole(const struct style *style, const uint8_t *program,
		  size_t size)
{
	describe(style, program, size);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, F + 8, RETURN);
	fake.regs.pc = F + 6;
	fake.regs.reg[ISA_RA] = RETURN + 2;
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_END, F + 6, RETURN + 2);
}

void expect_unsupported(const uint8_t *program, size_t size)
{
	describe(&usual, program, size);
	FAKE_EXPECT(fwalk_exact, FWALK_STOP_UNSUPPORTED, F + 8);
}
