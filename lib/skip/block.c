#include "lib/skip/block.h"

static struct cache_exit *
add_exit(struct block *block, enum cache_exit_kind kind, unsigned int scratch)
{
	struct cache *cache = block->cache;
	struct cache_exit *exit = &cache->exits[cache->exit_count++];

	*exit = (struct cache_exit){
		.point = block->point,
		.offset = block_here(block),
		.kind = kind,
		/* For now, the steps that have run. */
		.unused = (uint8_t)(block->steps + (kind >= EXIT_BRANCH)),
		.scratch = (uint8_t)scratch,
	};
	return exit;
}

static void put_bytes(struct block *block, const void *bytes, size_t size)
{
	memcpy(&block->parcel[block->count], bytes, size);
	block->count += size / 2;
}

static void put_breakpoints(struct block *block)
{
	for (size_t i = 0; i < emit_stub_size; i += sizeof(context_breakpoint))
		put_bytes(block, context_breakpoint,
			  sizeof(context_breakpoint));
}

void block_may_trap(struct block *block, unsigned int scratch)
{
	add_exit(block, EXIT_TRAP, scratch);
}

void block_put_stub(struct block *block, uint64_t target)
{
	add_exit(block, EXIT_BRANCH, 0)->target = target;
	put_breakpoints(block);
}

uint32_t block_routine(const struct block *block)
{
	const uint8_t *routine = block->point->kind == BRANCH_CALL ?
					 routine_call :
				 block->point->returns ? routine_return :
							 routine_jump;

	return CACHE_CODE +
	       (uint32_t)((uintptr_t)routine - (uintptr_t)routines);
}

void block_put_site(struct block *block, unsigned int scratch)
{
	const struct point *point = block->point;
	const struct cache_site site = { point->pc + point->length, point->tag,
					 STATE_STEPS + 8u * point->module };

	add_exit(block, EXIT_ROUTINE, scratch);
	put_bytes(block, &site, sizeof(site));
}

/* Returns false if the block does not end in a branch. */
static bool put_points(struct block *block,
		       bool (*may_copy)(void *, const struct point *),
		       void *context)
{
	for (;
	     block->steps < BLOCK_MAX_STEPS && may_copy(context, block->point);
	     block->point = block->point->next) {
		if (!emit_instruction(block)) {
			block->point->is_stepped = true;
			break;
		}
		block->steps++;
		if (block->point->kind != BRANCH_NONE)
			return true;
	}
	return false;
}

/*
 * QEMU checks each store to a page that holds code, so a block is written elsewhere
 * and then stored a word at a time.
 */
void block_make(struct cache *cache, const struct view *view,
		struct point *first,
		bool (*may_copy)(void *context, const struct point *point),
		void *context)
{
	static union {
		uint16_t parcel[BLOCK_MAX_SIZE / 2];
		uint64_t word[BLOCK_MAX_SIZE / 8];
	} buffer;
	const struct block empty = { .start = (uint32_t)cache->used,
				     .parcel = buffer.parcel,
				     .cache = cache,
				     .view = view,
				     .point = first };
	struct block block = empty, head = empty;
	size_t first_exit = cache->exit_count, end;

	emit_head(&block, 0);
	if (!put_points(&block, may_copy, context)) {
		add_exit(&block, EXIT_END, 0);
		put_breakpoints(&block);
	}
	end = cache->exit_count;
	cache->exit_count = first_exit;
	if (!block.steps)
		return;
	emit_head(&head, block.steps);
	cache->exit_count = end;
	for (size_t i = first_exit; i < end; i++)
		cache->exits[i].unused =
			(uint8_t)(block.steps - cache->exits[i].unused);

	for (size_t i = 0; 4 * i < block.count; i++, cache->used += 8)
		*(volatile uint64_t *)(cache->memory + cache->used) =
			buffer.word[i];
	first->code = block.start;
	first->steps = block.steps;
}
