/*
 * The `exact` walker. step() can follow any rule of the table. Nearly every
 * frame but the innermost is plain, though: a fixed size, with the return
 * address in a slot. run_plain() takes those from the cache, in a loop that is
 * little longer than one over frame pointers.
 */
#include "memory.h"
#include "table.h"

#define GO_ON FWALK_STOP_COUNT

/* The outermost function's size in the cache: one that fails the bounds check. */
#define OUTERMOST INT32_MAX

/* What is known of the frame that the walk has reached. */
struct frame {
	uint64_t pc;
	uint64_t sp;
	uint64_t carried[CARRIED];
	unsigned int known; /* a bit for each of `carried` */
	bool skipped; /* run_plain() has ignored all of them but fp */
	/* Set while pc is no return address and every register is at hand. */
	const struct fwalk_regs *regs;
};

struct walk {
	const struct fwalk_table *table;
	const struct fwalk_memory *memory;
	uint64_t *next; /* the part of the chain that is still free */
	uint64_t *end;
};

static inline const uint32_t *row_at(const struct fwalk_table *table,
				     uint32_t offset)
{
	return (const uint32_t *)((const char *)table + offset);
}

/* The row in force at an even offset into the code. */
static inline uint32_t find_row(const struct fwalk_table *table,
				uint64_t offset)
{
	const uint32_t *page = table->page + (offset >> table->page_shift);
	uint32_t key = ((uint32_t)offset << ROW_ADDRESS_SHIFT) + ROW_RULE_MASK;
	const uint32_t *low = row_at(table, page[0]);
	const uint32_t *high = row_at(table, page[1]);

	/* Halve a crowded page, then scan. The row before `low` is the default. */
	while (high - low > 8) {
		const uint32_t *middle = low + (size_t)(high - low) / 2;

		if (*middle <= key)
			low = middle;
		else
			high = middle;
	}
	while (low != high && *low <= key)
		low++;
	return low[-1];
}

static inline const struct rule *row_shape(const struct fwalk_table *table,
					   uint32_t row)
{
	return (const void *)((const char *)table + table->shapes +
			      row % ROW_SHAPES * SHAPE_UNIT);
}

static inline int32_t row_offset(uint32_t row, const struct rule *shape)
{
	return shape->offset + (int32_t)(row >> ROW_SIZE_SHIFT & ROW_SIZE_MASK);
}

/*
 * A call may be the last instruction of its function, so a return address is
 * looked up by the halfword before it, which is part of the call.
 */
static inline bool code_offset(const struct fwalk_table *table, uint64_t pc,
			       bool is_return_address, uint64_t *offset)
{
	*offset = pc - (is_return_address ? 2 : 0) - table->code_start;
	return *offset < table->code_size && pc % 2 == 0;
}

static inline bool in_window(const struct fwalk_memory *memory,
			     uint64_t address)
{
	return address >= memory->low && address < memory->high;
}

static inline enum fwalk_stop read_register(const struct walk *walk,
					    const struct frame *frame,
					    unsigned int reg, uint64_t *value)
{
	if (frame->regs) {
		*value = frame->regs->reg[reg];
		return GO_ON;
	}
	if (reg == ISA_SP) {
		*value = frame->sp;
		return GO_ON;
	}
	for (unsigned int i = 0; frame->known >> i; i++) {
		if (walk->table->carried[i] == reg && frame->known >> i & 1) {
			*value = frame->carried[i];
			return GO_ON;
		}
	}
	return FWALK_STOP_LOST_REGISTER;
}

static inline enum fwalk_stop read_place(const struct walk *walk,
					 const struct frame *frame,
					 int16_t place, uint64_t base,
					 uint64_t cfa, uint64_t *value)
{
	uint64_t origin = place_kind(place) == PLACE_AT_CFA ? cfa : base;

	if (place_kind(place) == PLACE_LOST)
		return FWALK_STOP_LOST_REGISTER;
	if (place_kind(place) == PLACE_REGISTER)
		return read_register(walk, frame, place_register(place), value);
	if (!memory_read(walk->memory, origin + (uint64_t)place_offset(place),
			 value))
		return FWALK_STOP_UNREADABLE;
	return GO_ON;
}

/* Follows a RULE_FRAME, RULE_PLAIN or RULE_INDIRECT to the caller. */
static enum fwalk_stop leave(const struct walk *walk, struct frame *frame,
			     const struct rule *rule, int32_t offset)
{
	uint64_t base, cfa, pc, carried[CARRIED];
	unsigned int known = 0, count = 0;
	enum fwalk_stop stop = read_register(walk, frame, rule->base, &base);

	if (stop != GO_ON)
		return stop;
	cfa = base;
	if (rule->kind == RULE_INDIRECT &&
	    !memory_read(walk->memory, base + (uint64_t)rule->link, &cfa))
		return FWALK_STOP_UNREADABLE;
	cfa += (uint64_t)offset;
	if (cfa % 8)
		return FWALK_STOP_MISALIGNED;

	/* On one stack, callers lie higher. Between two, any order will do. */
	if (cfa - ISA_CFA_BIAS < frame->sp + !frame->regs &&
	    rule->base == ISA_FP && in_window(walk->memory, frame->sp) &&
	    in_window(walk->memory, cfa))
		return FWALK_STOP_BACKWARD;

	stop = read_place(walk, frame, rule->ra, base, cfa, &pc);
	if (stop != GO_ON)
		return stop;
	/* Each place is in terms of this frame, so read all before any is set. */
	for (; count < CARRIED && count < walk->table->carried_count; count++) {
		if (read_place(walk, frame, rule->carried[count], base, cfa,
			       &carried[count]) == GO_ON)
			known |= 1u << count;
		else
			carried[count] = 0;
	}
	while (count--)
		frame->carried[count] = carried[count];
	frame->known = known;
	frame->pc = pc;
	frame->sp = cfa - ISA_CFA_BIAS;
	frame->regs = NULL;
	return GO_ON;
}

/* Adds the frame's pc to the chain, and moves to its caller. */
static enum fwalk_stop step(struct walk *walk, struct frame *frame)
{
	const struct rule *shape;
	uint64_t offset;
	uint32_t row;
	bool in_code =
		code_offset(walk->table, frame->pc, !frame->regs, &offset);

	if (!in_code && !frame->regs)
		return FWALK_STOP_BAD_ADDRESS;
	if (walk->next == walk->end)
		return FWALK_STOP_FULL;
	*walk->next++ = frame->pc;
	if (!in_code)
		return FWALK_STOP_NO_RULE;

	row = find_row(walk->table, offset);
	shape = row_shape(walk->table, row);
	switch (shape->kind) {
	case RULE_NONE:
		return FWALK_STOP_NO_RULE;
	case RULE_UNSUPPORTED:
		return FWALK_STOP_UNSUPPORTED;
	case RULE_END:
		return FWALK_STOP_END;
	case RULE_RESUME:
		if (!frame->regs)
			return FWALK_STOP_BAD_ADDRESS;
		frame->pc = frame->regs->reg[place_register(shape->ra)];
		return GO_ON;
	default:
		return leave(walk, frame, shape, row_offset(row, shape));
	}
}

static inline struct fwalk_cache_line *line_of(struct fwalk_cache *cache,
					       uint64_t address)
{
	/* Addresses are even, so this is line[address / 2 % LINES]. */
	uint64_t index2 = address & (2 * FWALK_CACHE_LINES - 2);

	return (void *)((char *)cache + index2 * (sizeof(cache->line[0]) / 2));
}

static inline bool fill_line(const struct fwalk_table *table,
			     struct fwalk_cache_line *line, uint64_t address)
{
	const struct rule *shape;
	uint64_t offset;
	uint32_t row;

	if (!code_offset(table, address, true, &offset))
		return false;
	row = find_row(table, offset);
	shape = row_shape(table, row);
	if (shape->kind == RULE_END) {
		line->address = address;
		line->frame = OUTERMOST;
		return true;
	}
	if (shape->kind != RULE_PLAIN)
		return false;
	line->address = address;
	line->frame = row_offset(row, shape) - ISA_CFA_BIAS;
	line->ra = place_offset(shape->ra);
	line->fp = shape->link;
	return true;
}

static inline bool is_outermost(struct fwalk_cache *cache, uint64_t address)
{
	const struct fwalk_cache_line *line = line_of(cache, address);

	return line->address == address && line->frame == OUTERMOST;
}

/* Even a window of many gigabytes must have no room for OUTERMOST. */
static inline uint64_t window_end(const struct fwalk_memory *memory,
				  uint64_t sp)
{
	return memory->high - sp < OUTERMOST ? memory->high :
					       sp + OUTERMOST - 1;
}

/*
 * Walks plain frames for as long as they lie in the window. A plain rule's slots
 * are between sp and the CFA, so one comparison a frame covers both reads.
 */
static __attribute__((noinline)) enum fwalk_stop
run_plain(struct walk *walk, struct frame *frame, struct fwalk_cache *cache)
{
	uintptr_t bias = memory_bias(walk->memory) + ISA_CFA_BIAS;
	uintptr_t limit =
		window_end(walk->memory, frame->sp) + memory_bias(walk->memory);
	uintptr_t cfa = frame->sp + bias;
	uint64_t *next = walk->next, *end = walk->end;
	uint64_t pc = frame->pc, fp = frame->carried[0];

	while (next != end) {
		struct fwalk_cache_line *line = line_of(cache, pc);
		uintptr_t older;

		if (__builtin_expect(line->address != pc, 0) &&
		    !fill_line(walk->table, line, pc))
			break;
		older = cfa + (uintptr_t)line->frame;
		/* Signed, for a stack so high that the sum wraps. */
		if (__builtin_expect((intptr_t)older > (intptr_t)limit, 0))
			break;
		cfa = older;
		*next++ = pc;
		pc = memory_load(cfa + (uintptr_t)line->ra);
		if (line->fp)
			fp = memory_load(cfa + (uintptr_t)line->fp);
	}
	if (next != end && is_outermost(cache, pc)) {
		*next = pc;
		walk->next = next + 1;
		return FWALK_STOP_END;
	}
	if (next == walk->next)
		return GO_ON;
	walk->next = next;
	frame->pc = pc;
	frame->sp = cfa - ISA_CFA_BIAS - memory_bias(walk->memory);
	frame->carried[0] = fp;
	frame->known = 1;
	frame->skipped = true;
	return GO_ON;
}

enum fwalk_stop fwalk_exact(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	struct fwalk_cache *cache = target->cache;
	struct walk walk = { .table = target->table,
			     .memory = &target->memory };
	struct frame frame;
	enum fwalk_stop stop;

	walk.end = chain->entry + chain->capacity;
again:
	walk.next = chain->entry;
	frame.pc = regs->pc;
	frame.sp = regs->reg[ISA_SP];
	frame.known = 0;
	frame.skipped = false;
	frame.regs = regs;
	do {
		stop = step(&walk, &frame);
		if (stop == GO_ON && cache && !frame.regs && frame.known & 1 &&
		    in_window(walk.memory, frame.sp))
			stop = run_plain(&walk, &frame, cache);
	} while (stop == GO_ON);
	/* Rare: a rule needs a register that only step() keeps track of. */
	if (stop == FWALK_STOP_LOST_REGISTER && frame.skipped) {
		cache = NULL;
		goto again;
	}
	chain->count = (size_t)(walk.next - chain->entry);
	return stop;
}

void fwalk_cache_clear(struct fwalk_cache *cache)
{
	/* No address that belongs in a line can match what we put there. */
	for (uint64_t i = 0; i < FWALK_CACHE_LINES; i++)
		cache->line[i].address = 2 * (i + 1);
}

size_t fwalk_table_size(const struct fwalk_table *table)
{
	return table->size;
}
