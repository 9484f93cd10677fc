#include "commands/check/code.h"

#include "program/elf_check.h"
#include "tools/native/native.h"

static const struct code_section *section_at(const struct code *code,
					     uint64_t pc)
{
	array_each(section, &code->sections)
		if (pc - section->bytes.address < section->bytes.size)
			return section;
	return NULL;
}

struct spot *code_spot(const struct code *code, uint64_t pc)
{
	const struct code_section *section = section_at(code, pc);

	if (!section || pc % 2)
		return NULL;
	return &section->spots[(pc - section->bytes.address) / 2];
}

/* ---- Floating-point registers ---- */

#define RISCV_FLOAT(word, low) (32 + ((word) >> (low)&31))
#define RISCV_SHORT_FLOAT(word) (32 + 8 + ((word) >> 2 & 7))

/* c.fld, c.fldsp, c.fsd and c.fsdsp. libfwalk has decoded the stores' addresses. */
static void add_short_float(struct insn *insn, uint32_t half)
{
	uint32_t high = half >> 10 & 7;

	switch (half & 0xe003) {
	case 0x2000:
		insn_operate(insn, OP_LOAD, RISCV_SHORT_FLOAT(half),
			     8 + (half >> 7 & 7), NO_REG,
			     high << 3 | (half >> 5 & 3) << 6);
		break;
	case 0x2002:
		insn_operate(insn, OP_LOAD, RISCV_FLOAT(half, 7), 2, NO_REG,
			     (half >> 12 & 1) << 5 | (half >> 5 & 3) << 3 |
				     (half >> 2 & 7) << 6);
		break;
	case 0xa000:
		insn->reg = RISCV_SHORT_FLOAT(half);
		break;
	case 0xa002:
		if (insn->op == OP_STORE) /* else it is Zcmp's or Zcmt's */
			insn->reg = RISCV_FLOAT(half, 2);
		break;
	default:
		break;
	}
}

/* libfwalk has no use for riscv64's f0 to f31, so its decoder leaves them out. */
static void add_float(struct instruction *instruction, uint32_t word)
{
	struct insn *insn = &instruction->insn;
	uint32_t funct3 = word >> 12 & 7, funct7 = word >> 25;
	unsigned int rd = RISCV_FLOAT(word, 7), rs1 = RISCV_FLOAT(word, 15);
	bool writes = false;

	switch (word & 0x7f) {
	case 0x07: /* LOAD-FP; its other widths are vectors */
		if (funct3 == 3)
			insn_operate(insn, OP_LOAD, rd, rs1 % 32 ?: NO_REG,
				     NO_REG, (int32_t)word >> 20);
		writes = funct3 == 1 || funct3 == 2 || funct3 == 4;
		break;
	case 0x27: /* STORE-FP */
		if (insn->op == OP_STORE)
			insn->reg = RISCV_FLOAT(word, 20);
		else if (funct3 == 4) /* fsq */
			instruction->copies = CFI_BIT(RISCV_FLOAT(word, 20));
		break;
	case 0x53: /* OP-FP: fmv.d, fmv.d.x and fmv.x.d are moves */
		if (funct7 == 0x11 && !funct3 && rs1 == RISCV_FLOAT(word, 20)) {
			insn_operate(insn, OP_ADD, rd, rs1, NO_REG, 0);
		} else if (funct7 == 0x79 && !(word >> 20 & 31)) {
			insn_operate(insn, OP_ADD, rd, rs1 % 32 ?: NO_REG,
				     NO_REG, 0);
		} else if (funct7 == 0x71 && !funct3 && rd % 32) {
			insn_operate(insn, OP_ADD, rd % 32, rs1, NO_REG, 0);
			instruction->clobbers = 0;
		} else {
			writes = funct7 >> 2 != 0x14 && funct7 >> 2 != 0x18 &&
				 funct7 >> 2 != 0x1c;
		}
		break;
	case 0x57: /* OP-V: vfmv.f.s */
		writes = funct3 == 1 && word >> 26 == 0x10;
		break;
	default: /* the four fused multiply-adds */
		writes = (word & 0x73) == 0x43;
	}
	if (writes)
		instruction->clobbers |= CFI_BIT(rd);
}

/* The inverse of cfi_float_number(), for a register of libfwalk's on s390x. */
static uint8_t column_of(unsigned int reg)
{
	if (reg < 16 || reg == NO_REG)
		return (uint8_t)reg;
	return (uint8_t)((reg & 24) | (reg & 6) >> 1 | (reg & 1) << 2);
}

/* What else `check` must know of an s390x instruction. */
static void add_s390x(struct instruction *instruction, const uint8_t *bytes)
{
	struct insn *insn = &instruction->insn;

	if (bytes[0] == 0xd2) {
		instruction->source.base = bytes[4] >> 4 ?: NO_REG;
		instruction->source.offset = (bytes[4] & 15) << 8 | bytes[5];
		instruction->source.size = bytes[1] + 1;
	}
	/* bic jumps to an address in memory. No function lies at 0. */
	if (bytes[0] == 0xe3 && bytes[5] == 0x47) {
		insn->flow = FLOW_JUMP;
		insn->when = bytes[1] >> 4;
	}
	/* f0 to f15 are halves of v0 to v15. A bit marks a store of v16 or above. */
	if (insn->op == OP_SCRIBBLE &&
	    (bytes[0] == 0xe6 || (bytes[0] == 0xe7 && !(bytes[4] & 8))))
		instruction->copies = 0xffff0000;
}

static void renumber_floats(struct instruction *instruction)
{
	struct insn *insn = &instruction->insn;

	insn->reg = column_of(insn->reg);
	insn->a = column_of(insn->a);
	instruction->clobbers &= 0xffff;
	for (unsigned int reg = 16; insn->clobbers >> 16 && reg < 32; reg++)
		if (insn->clobbers & REG_BIT(reg))
			instruction->clobbers |= CFI_BIT(column_of(reg));
}

void code_decode(const struct code *code, uint64_t pc,
		 struct instruction *instruction)
{
	const struct code_section *section = section_at(code, pc);
	struct fwalk_program program = code->program;
	struct insn *insn = &instruction->insn;
	struct cfi_bytes bytes;

	if (section)
		program.code = section->bytes;
	code->isa->native->fwalk_decode_in(insn, &program, pc);
	instruction->clobbers = insn->clobbers;
	instruction->copies = 0;
	instruction->source.size = 0;
	if (insn->flow == FLOW_INVALID && insn->length != 6)
		return;
	bytes = (struct cfi_bytes){ .at = (const uint8_t *)program.code.bytes +
					  (pc - program.code.address),
				    .left = insn->length };
	insn->is_padding |= section && pc % 2 == 0 &&
			    code_spot(code, pc)->is_template;
	if (code->isa->elf_machine == EM_S390) {
		add_s390x(instruction, bytes.at);
		renumber_floats(instruction);
	} else if (insn->length == 2) {
		add_short_float(insn, (uint32_t)cfi_number(&bytes, 2));
	} else {
		add_float(instruction, (uint32_t)cfi_number(&bytes, 4));
	}
}

/* ---- Opening a file ---- */

static void mark_target(const struct code *code, const struct insn *insn,
			uint64_t target)
{
	struct spot *spot = code_spot(code, target);

	if (!spot)
		return;
	if (insn->flow == FLOW_JUMP)
		spot->is_target = true;
	else if (insn->link == code->abi.link)
		spot->is_called = true;
	else
		spot->other_link = insn->link + 1;
}

static void mark_template(const struct code *code, const uint8_t *bytes,
			  uint64_t pc)
{
	struct cfi_bytes field = { bytes + 2, 4, .is_big_endian = true };
	struct spot *spot;

	if (bytes[0] != 0xc6 || bytes[1] % 16) /* exrl */
		return;
	spot = code_spot(code, pc + 2 * cfi_extend(cfi_number(&field, 4), 32));
	if (spot)
		spot->is_template = true;
}

/* Notes where direct jumps and calls go, and those that follow an auipc. */
static void sweep(const struct code *code, const struct fwalk_region *bytes)
{
	struct instruction now;
	const struct insn *insn = &now.insn;
	struct insn last = { 0 };

	for (uint64_t at = 0; at < bytes->size; at += insn->length) {
		code_decode(code, bytes->address + at, &now);
		if (insn->flow == FLOW_JUMP || insn->flow == FLOW_CALL) {
			if (insn->via == NO_REG)
				mark_target(code, insn, insn->target);
			else if (last.op == OP_ADD && last.reg == insn->via &&
				 last.a == NO_REG && last.b == NO_REG)
				mark_target(code, insn,
					    last.imm + insn->target);
		}
		if (insn->length == 6)
			mark_template(code, (const uint8_t *)bytes->bytes + at,
				      bytes->address + at);
		last = *insn;
	}
}

static void add_section(struct code *code, struct fwalk_region bytes)
{
	if (bytes.address % 2)
		return; /* no instruction can lie there */
	*array_add(&code->sections) = (struct code_section){
		bytes, zeroed(bytes.size / 2 + 1, sizeof(struct spot))
	};
}

void code_open(struct code *code, const struct program *program)
{
	const struct native *native = program->isa->native;
	const struct buffer *image = &program->image;
	Elf *elf = elf_check_open(program->name, image);
	struct fwalk_arena arena = { .size = 2 * image->size + 65536 };
	enum fwalk_error error;
	GElf_Shdr header;

	*code = (struct code){ .isa = program->isa,
			       .abi = *cfi_abi(program->isa->elf_machine) };
	arena.base = resize(NULL, arena.size, 1);
	error = native->fwalk_program_from_elf(&code->program, image->bytes,
					       image->size, &arena);
	if (error != FWALK_OK)
		fail_input("cannot check %s: %s", program->name,
			   native->fwalk_error_text(error));
	free(arena.base); /* it holds only the symbols */
	code->program.symbols = NULL;

	for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));)
		if (gelf_getshdr(each, &header) && header.sh_size &&
		    header.sh_flags & SHF_EXECINSTR &&
		    header.sh_type == SHT_PROGBITS)
			add_section(code,
				    (struct fwalk_region){
					    header.sh_addr,
					    image->bytes + header.sh_offset,
					    header.sh_size });
	if (elf_check_section(elf, CFI_GO_SECTION, &header))
		cfi_abi_change_to_go(&code->abi);
	if (!elf_nextscn(elf, NULL))
		add_section(code, code->program.code);
	elf_end(elf);
	array_each(section, &code->sections)
		sweep(code, &section->bytes);
}

void code_close(struct code *code)
{
	array_each(section, &code->sections)
		free(section->spots);
}
