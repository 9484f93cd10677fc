/*
 * The `exact` walker's usual path. It leaves the innermost frame by its rule, and
 * takes the plain frames after it from the cache. It tracks only sp and the pc,
 * so the loop is little longer than one over frame pointers. At the first frame
 * that needs more, it hands the walk over to exact_general.c.
 */
#include "exact.h"

/* A caller's frame, whose return address is not in the chain yet. */
struct run {
	uint64_t pc;
	uint64_t sp; /* in the window */
	uint64_t *next; /* the part of the chain that is still free */
	uint64_t *end;
};

/* With no call in it, the usual path has few registers to save. */
static inline __attribute__((always_inline)) const struct rule *
look_up(const struct fwalk_target *target, uint64_t address,
	struct lookup *found)
{
	return ISA_SAVES_AT_ONCE ? fwalk_lookup(target, address, found) :
				   lookup_inline(target, address, found);
}

/* Finds the caller's pc and sp, if the rule is simple and both are at hand. */
static inline bool leave_innermost(const struct fwalk_target *target,
				   const struct fwalk_regs *regs,
				   struct run *run)
{
	const struct fwalk_memory *memory = &target->memory;
	struct lookup found;
	const struct rule *shape = look_up(target, regs->pc, &found);
	uint64_t slot;
	int16_t ra;

	/* The other flags are about return addresses. */
	if (!shape || !rule_is_direct(shape->kind & (RULE_NEAR_TRAMPOLINE |
						     (RULE_BEFORE_ENTRY - 1))))
		return false;
	run->sp = regs->reg[shape->base % FWALK_REGISTERS] +
		  (uint64_t)found.offset - ISA_CFA_BIAS;
	if (run->sp % 8 || run->sp < regs->reg[ISA_SP] ||
	    !memory_in_window(memory, run->sp))
		return false;
	ra = STORED(shape->ra);
	if (place_kind(ra) == PLACE_REGISTER) {
		run->pc = regs->reg[place_register(ra)];
		return true;
	}
	slot = run->sp + ISA_CFA_BIAS + (uint64_t)ra - PLACE_AT_CFA;
	/* The low bits are zero only for an aligned PLACE_AT_CFA. */
	if (slot % 8 || !memory_in_window(memory, slot))
		return false;
	run->pc = memory_load(slot + memory_bias(memory));
	return true;
}

/* Leaves no room in the chain, so that the general path starts from the sample. */
static inline void give_up(struct run *run)
{
	run->next = run->end;
}

/* False, with the line unchanged, if the return address has no cacheable rule. */
static inline bool refill(const struct fwalk_target *target,
			  struct fwalk_cache_line *line, struct run *run)
{
	struct lookup found;
	const struct rule *shape =
		look_up(target, call_before(run->pc), &found);

	if (unlikely(!shape || !is_cacheable(shape->kind))) {
		if (shape && shape->base == ISA_FP)
			give_up(run);
		return false;
	}
	cache_fill(line, run->pc, shape, found.offset);
	return true;
}

/*
 * Walks plain frames for as long as they lie in the window, and returns GO_ON at
 * any other. A plain rule's slots are between sp and the CFA, so one comparison
 * a frame covers its read.
 */
static inline enum fwalk_stop run_plain(const struct fwalk_target *target,
					struct run *run)
{
	const struct fwalk_memory *memory = &target->memory;
	struct fwalk_cache *cache = target->cache;
	struct fwalk_cache_line *line;
	/* These two are places in the window, not the task's addresses. */
	uintptr_t cfa = run->sp + memory_bias(memory) + ISA_CFA_BIAS;
	uintptr_t limit = cache_limit(memory, run->sp);

	line = cache_line(cache, run->pc);
	while (line->address == run->pc || (++line)->address == run->pc ||
	       refill(target, --line, run)) {
		do {
			if (unlikely(run->next == run->end))
				return FWALK_STOP_FULL;
			*run->next++ = run->pc;
			cfa += (uintptr_t)line->frame;
			if (likely(cache_fits(cfa, limit))) {
				run->pc = memory_load(
					cfa + (uintptr_t)ISA_USUAL_RA_SLOT);
			} else if (line->frame == LINE_UNUSUAL) {
				return FWALK_STOP_END;
			} else if (line->ra &&
				   cache_fits(cfa -= LINE_UNUSUAL, limit)) {
				run->pc =
					memory_load(cfa + (uintptr_t)line->ra);
			} else {
				give_up(run);
				return GO_ON;
			}
			line = cache_line(cache, run->pc);
		} while (likely(line->address == run->pc));
	}
	run->sp = cfa - ISA_CFA_BIAS - memory_bias(memory);
	return GO_ON;
}

enum fwalk_stop fwalk_exact(const struct fwalk_target *target,
			    const struct fwalk_regs *regs,
			    struct fwalk_chain *chain)
{
	uint64_t handover_sp = 0;
	struct run run;

	if (target->cache && chain->capacity &&
	    leave_innermost(target, regs, &run)) {
		enum fwalk_stop stop;

		chain->entry[0] = regs->pc;
		run.next = chain->entry + 1;
		run.end = chain->entry + chain->capacity;
		stop = run_plain(target, &run);
		chain->count = (size_t)(run.next - chain->entry);
		if (stop != GO_ON)
			return stop;
		if (run.next != run.end) {
			*run.next = run.pc;
			handover_sp = run.sp;
		}
	}
	return fwalk_exact_general(target, regs, chain, handover_sp);
}

void fwalk_cache_clear(struct fwalk_cache *cache)
{
	/* No address that belongs in a line can match what we put there. */
	for (uint64_t i = 0; i < FWALK_CACHE_LINES; i++)
		cache->line[i].address = 2 * i + 4;
}
