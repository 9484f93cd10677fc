/*
 * LR/SC. A trap drops the reservation that lr made, so sc would fail whenever
 * we had stopped between them: a stepped task would retry for ever, and a
 * sampled one would run more instructions than an undisturbed one. So a task
 * that is resumed inside such a sequence is stepped to its sc, which is carried
 * out here. It must succeed, since nothing else writes the task's memory.
 */
#include "arch/step.h"

#include "lib/isa/riscv64/encoding.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define FUNCT5_LR 2
#define FUNCT5_SC 3
#define FUNCT3_WORD 2
#define CAUSE_STORE_PAGE_FAULT 15

#define BUCKETS 1024

struct step_sequence {
	struct step_sequence *next;
	uint64_t lr_address;
	uint64_t sc_address;
	uint32_t lr;
	uint32_t sc;
};

static uint32_t word_at(const uint8_t *at)
{
	return encoding_parcel(at) | encoding_parcel(at + 2) << 16;
}

static bool is_atomic(uint32_t word, uint32_t funct5)
{
	return OPCODE(word) == OPCODE_AMO && FUNCT5(word) == funct5 &&
	       (FUNCT3(word) == FUNCT3_WORD || FUNCT3(word) == FUNCT3_DOUBLE);
}

/* How far it is from the lr at `code` to its sc; 0 if it has none. */
static uint64_t find_sc(const uint8_t *code, uint64_t size)
{
	for (uint64_t at = 4; at + 4 <= smaller(size, STEP_MAX_SEQUENCE);
	     at += encoding_length(code[at])) {
		uint32_t word = word_at(code + at);

		if (is_atomic(word, FUNCT5_SC))
			return at;
		if (is_atomic(word, FUNCT5_LR) || word == OPCODE_SYSTEM)
			break;
	}
	return 0;
}

/* The list of the sequences whose lr is near `address`. */
static struct step_sequence **bucket(const struct step_aid *aid,
				     uint64_t address)
{
	return &aid->sequences[address / STEP_MAX_SEQUENCE % BUCKETS];
}

/* The entry for an lr. Code that is written again keeps its entries. */
static struct step_sequence *entry_at(struct step_aid *aid, uint64_t address)
{
	struct step_sequence **link;

	if (!aid->sequences) {
		aid->sequences = pool_take_zeroed(BUCKETS * sizeof(void *));
		aid->near = pool_take_zeroed(STEP_BLOCKS * sizeof(bool));
	}
	link = bucket(aid, address);
	while (*link && (*link)->lr_address != address)
		link = &(*link)->next;
	if (!*link)
		*link = pool_take_zeroed(sizeof(**link));
	return *link;
}

void step_scan(struct step_aid *aid, const uint8_t *code, uint64_t size,
	       uint64_t address)
{
	for (uint64_t at = 0; at + 4 <= size; at += 2) {
		struct step_sequence *sequence;
		uint64_t distance;

		if (OPCODE(code[at]) != OPCODE_AMO ||
		    !is_atomic(word_at(code + at), FUNCT5_LR))
			continue;
		distance = find_sc(code + at, size - at);
		if (!distance)
			continue;
		sequence = entry_at(aid, address + at);
		*sequence = (struct step_sequence){
			.next = sequence->next,
			.lr_address = address + at,
			.sc_address = address + at + distance,
			.lr = word_at(code + at),
			.sc = word_at(code + at + distance),
		};
		aid->near[step_block(sequence->lr_address)] = true;
		aid->near[step_block(sequence->sc_address)] = true;
	}
}

static enum step_advice emulate_sc(const struct step_sequence *sequence,
				   struct context *context,
				   const struct mmu_space *space)
{
	uint64_t *reg = context->regs.reg;
	uint32_t lr = sequence->lr;
	uint32_t sc = sequence->sc;
	uint64_t address = reg[RS1(sc)];
	uint64_t size = 1u << FUNCT3(sc);
	void *place = mmu_find(space, address, MMU_WRITE);

	/* An sc that does not match its lr is meant to fail: let it. */
	if (address % size || (RD(lr) != RS1(lr) && reg[RS1(lr)] != address))
		return STEP_SINGLE;
	if (!place) {
		context->cause = CAUSE_STORE_PAGE_FAULT;
		context->address = address;
		return STEP_FAULTED;
	}
	memcpy(place, &reg[RS2(sc)], size);
	reg[RD(sc)] = 0;
	context->regs.pc += 4;
	return STEP_EMULATED;
}

const struct step_sequence *step_find_sequence(const struct step_aid *aid,
					       uint64_t pc)
{
	/* Its lr is in the bucket of pc, or in the one before. */
	for (uint64_t back = 0; aid->sequences && back <= STEP_MAX_SEQUENCE;
	     back += STEP_MAX_SEQUENCE)
		for (const struct step_sequence *one = *bucket(aid, pc - back);
		     one; one = one->next)
			if (pc > one->lr_address && pc <= one->sc_address)
				return one;
	return NULL;
}

/* The task may have changed or closed its code since it was scanned. */
static bool is_there(const struct mmu_space *space, uint64_t address,
		     uint32_t word)
{
	const uint8_t *low = mmu_find(space, address, MMU_EXECUTE);
	const uint8_t *high = mmu_find(space, address + 2, MMU_EXECUTE);

	return low && high &&
	       (encoding_parcel(low) | encoding_parcel(high) << 16) == word;
}

enum step_advice step_assist(const struct step_aid *aid,
			     struct context *context,
			     const struct mmu_space *space)
{
	uint64_t pc = context->regs.pc;
	const struct step_sequence *sequence = step_find_sequence(aid, pc);

	if (!sequence)
		return STEP_FREE;
	if (pc < sequence->sc_address ||
	    !is_there(space, sequence->lr_address, sequence->lr) ||
	    !is_there(space, pc, sequence->sc))
		return STEP_SINGLE;
	return emulate_sc(sequence, context, space);
}
