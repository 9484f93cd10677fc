/* A file's instructions, and what has been found at each. */
#pragma once

#include "commands/check/stated.h"
#include "lib/fwalk/insn.h"
#include "program/program.h"

/* What is known of one address. Sets are of columns: see lib/cfi/abi.h. */
struct spot {
	/* Several functions may come through here, and each adds its verdicts. */
	uint64_t right, wrong;
	uint32_t serial; /* of the last pass over a function that came here */
	uint8_t length; /* of the instruction; 0 unless it has been reached */
	bool is_doubted : 1; /* a path that was not followed leads here too */
	bool is_partial : 1; /* some function leaves a rule here undecided */
	bool is_template : 1; /* s390x: exrl runs it from elsewhere */
	bool is_target : 1; /* of a direct jump */
	/* How direct calls come here: through the usual link register, or another. */
	bool is_called : 1;
	uint8_t other_link; /* its number plus one */
};

struct code_section {
	struct fwalk_region bytes;
	struct spot *spots; /* one for each two bytes */
};

struct code {
	const struct isa *isa;
	struct cfi_abi abi;
	struct fwalk_program program;
	ARRAY(struct code_section) sections;
};

/* libfwalk's description, with DWARF's numbers and riscv64's floating-point registers. */
struct instruction {
	struct insn insn;
	uint64_t clobbers; /* in place of the one in `insn` */
	uint64_t copies; /* registers that it may store, besides what `insn` says */
	/* s390x's mvc: the bytes that it copies. The size is 0 for any other. */
	struct {
		uint8_t base;
		uint16_t offset, size;
	} source;
};

/* Whether the next instruction may run after it. */
static inline bool code_runs_on(const struct insn *insn)
{
	return insn->flow != FLOW_INVALID &&
	       (insn->flow != FLOW_JUMP || insn->when != WHEN_ALWAYS);
}

void code_open(struct code *code, const struct program *program);
void code_close(struct code *code);

/* NULL unless an instruction could start there. */
struct spot *code_spot(const struct code *code, uint64_t pc);

void code_decode(const struct code *code, uint64_t pc,
		 struct instruction *instruction);
