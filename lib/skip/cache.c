#include "lib/skip/cache.h"

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/skip/block.h"

#define EDGE_PLACES ((CACHE_CODE - CACHE_EDGES) / EDGE_SIZE)
#define MAX_EDGES (EDGE_PLACES / 2)

static size_t routines_size(void)
{
	return (uintptr_t)routines_end - (uintptr_t)routines;
}

void cache_open(struct cache *cache, struct task *task, size_t points)
{
	cache->size =
		round_up(CACHE_CODE + points * CACHE_CODE_PER_POINT, MMU_PAGE);
	cache->memory = pool_take_aligned(cache->size, MMU_PAGE);
	cache->exit_capacity = points * CACHE_EXITS_PER_POINT;
	cache->exits = pool_take(cache->exit_capacity * sizeof(*cache->exits));
	for (size_t at = 0; at < cache->size; at += MMU_PAGE)
		mmu_map(&task->space, MMU_APART + at, cache->memory + at,
			MMU_READ | (at < CACHE_CODE ? MMU_WRITE : MMU_EXECUTE));
	memcpy(cache->memory + CACHE_CODE, routines, routines_size());
	memset(cache_state(cache), 0, sizeof(struct cache_state));
	cache->edge_count = 1;
}

void cache_clear(struct cache *cache)
{
	if (cache->edge_count)
		memset(cache->memory + CACHE_EDGES, 0,
		       CACHE_CODE - CACHE_EDGES);
	cache->used = CACHE_CODE + round_up(routines_size(), 8);
	cache->exit_count = cache->edge_count = 0;
}

bool cache_is_full(const struct cache *cache)
{
	return cache->size - cache->used < BLOCK_MAX_SIZE ||
	       cache->exit_capacity - cache->exit_count < BLOCK_MAX_EXITS ||
	       cache->edge_count >= MAX_EDGES;
}

void cache_link(struct cache *cache, const struct cache_exit *stub,
		const struct point *to)
{
	struct block block = { .start = stub->offset,
			       .parcel = (uint16_t *)(cache->memory +
						      stub->offset) };

	emit_jump(&block, to->code);
}

void cache_add_edge(struct cache *cache, uint32_t tag, const struct point *to)
{
	struct cache_edge *edges = (void *)(cache->memory + CACHE_EDGES);

	for (size_t i = (uint16_t)(to->pc / 2 + tag); i < EDGE_PLACES - 1;
	     i++) {
		if (edges[i].tag &&
		    (edges[i].tag != tag || edges[i].target != to->pc))
			continue;
		cache->edge_count += !edges[i].tag;
		edges[i] = (struct cache_edge){ to->pc, tag,
						to->code + emit_save_size };
		return;
	}
}

/* The task can write to the state, if it strays to that very address. */
static _Noreturn void give_up(void)
{
	report_fatal(
		REPORT_LOST,
		"the task has overwritten the memory at 0x%lx, which skipping its steps needs",
		MMU_APART);
}

static const struct cache_exit *find_exit(const struct cache *cache,
					  uint64_t address)
{
	size_t low = 0, high = cache->exit_count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		uint64_t there = MMU_APART + cache->exits[middle].offset;

		if (there == address)
			return &cache->exits[middle];
		if (there < address)
			low = middle + 1;
		else
			high = middle;
	}
	give_up();
}

struct point *cache_caller(const struct cache *cache,
			   const struct cache_call *call)
{
	return find_exit(cache, call->site)->point;
}

/* No timer is needed. One that the walkers' watchdog has left may still go off. */
static void run_to_fault(struct task *task)
{
	do
		task->source->driver->disarm();
	while (context_run(&task->context) == TRAP_INTERRUPT);
	context_take_fault(&task->context);
}

struct cache_stop cache_run(struct cache *cache, struct task *task,
			    const struct point *from, uint64_t budget)
{
	struct cache_state *state = cache_state(cache);
	struct fwalk_regs *regs = &task->context.regs;
	const struct cache_exit *exit;
	struct cache_stop stop;
	uint64_t left;

	state->budget = state->counted = budget;
	state->top = CACHE_CALLS;
	regs->pc = MMU_APART + from->code;
	emit_enter(state, regs);
	run_to_fault(task);
	emit_leave(state, regs);

	exit = find_exit(cache,
			 regs->pc - (MMU_APART + CACHE_CODE) < routines_size() ?
				 state->site :
				 regs->pc);
	if (exit->scratch)
		regs->reg[exit->scratch] = state->scratch;
	regs->pc = exit->kind == EXIT_ROUTINE ? state->target :
		   exit->kind == EXIT_BRANCH  ? exit->target :
						exit->point->pc;
	left = state->budget + exit->unused;
	state->steps[exit->point->module] += state->counted - left;
	stop = (struct cache_stop){ exit, budget - left,
				    (void *)(cache->memory + CACHE_CALLS),
				    (state->top - CACHE_CALLS) / CALL_SIZE };
	if (stop.steps > budget || stop.call_count > CACHE_MAX_CALLS)
		give_up();
	return stop;
}
