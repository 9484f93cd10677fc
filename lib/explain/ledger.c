/* Notes come in blocks, made on demand, since a stack may lie anywhere. */
#include "lib/explain/ledger.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define BLOCK_WORDS 64
#define BLOCK_SIZE (BLOCK_WORDS * LEDGER_WORD)

struct ledger_block {
	uint64_t address;
	struct ledger_block *next;
	const uint64_t *memory; /* NULL while the task cannot read it */
	uint64_t gaps; /* the ledger's, when it was last looked at */
	struct ledger_note note[BLOCK_WORDS];
};

static struct ledger_block **bucket_of(struct ledger *ledger, uint64_t address)
{
	return &ledger->bucket[address / BLOCK_SIZE % LEDGER_BUCKETS];
}

static size_t index_of(uint64_t address)
{
	return address / LEDGER_WORD % BLOCK_WORDS;
}

/* After a gap any word may have been written, but for a save that is as it was. */
static void bridge_gap(const struct ledger *ledger, struct ledger_block *block)
{
	block->gaps = ledger->gaps;
	for (size_t i = 0; block->memory && i < BLOCK_WORDS; i++) {
		struct ledger_note *note = &block->note[i];

		if (note->value != block->memory[i] ||
		    !(note->flags & (EXPLAIN_SAVED | EXPLAIN_BACKCHAIN)))
			*note = (struct ledger_note){ block->memory[i],
						      .flags = EXPLAIN_WRITTEN,
						      .unlogged = true,
						      .call = note->call };
	}
}

static struct ledger_block *find_block(struct ledger *ledger, uint64_t address)
{
	struct ledger_block *block = *bucket_of(ledger, address);

	while (block && block->address != round_down(address, BLOCK_SIZE))
		block = block->next;
	if (block && block->gaps != ledger->gaps)
		bridge_gap(ledger, block);
	return block;
}

static void attach(const struct ledger *ledger, struct ledger_block *block)
{
	block->memory =
		mmu_find(&ledger->task->space, block->address, MMU_READ);
	for (size_t i = 0; i < BLOCK_WORDS; i++) {
		struct ledger_note *note = &block->note[i];

		note->value = block->memory ? block->memory[i] : 0;
		note->unlogged |= note->value != 0;
		ledger_set_flags(note, block->memory ? 0 : EXPLAIN_UNREADABLE);
	}
}

static struct ledger_block *need_block(struct ledger *ledger, uint64_t address)
{
	struct ledger_block *block = find_block(ledger, address);

	if (!block) {
		block = pool_take_zeroed(sizeof(*block));
		block->address = round_down(address, BLOCK_SIZE);
		block->next = *bucket_of(ledger, address);
		*bucket_of(ledger, address) = block;
	}
	if (!block->memory)
		attach(ledger, block);
	if (block->gaps != ledger->gaps)
		bridge_gap(ledger, block);
	return block;
}

struct ledger_note *ledger_note(struct ledger *ledger, uint64_t address)
{
	return &need_block(ledger, address)->note[index_of(address)];
}

struct ledger_note *ledger_find(struct ledger *ledger, uint64_t address)
{
	struct ledger_block *block = find_block(ledger, address);

	return block ? &block->note[index_of(address)] : NULL;
}

uint32_t ledger_refresh(struct ledger *ledger, uint64_t address)
{
	struct ledger_block *block = need_block(ledger, address);
	size_t index = index_of(address);
	struct ledger_note *note = &block->note[index];
	const uint8_t *old = (const uint8_t *)&note->value, *new;
	uint32_t bytes = 0;

	if (!block->memory || note->value == block->memory[index])
		return 0;
	new = (const uint8_t *)&block->memory[index];
	for (unsigned int i = 0; i < LEDGER_WORD; i++)
		bytes |= (uint32_t)(old[i] != new[i]) << i;
	note->value = block->memory[index];
	note->unlogged = true;
	return bytes;
}

void ledger_allocate(struct ledger *ledger, uint64_t low, uint64_t high,
		     uint64_t owner)
{
	for (uint64_t at = round_down(low, LEDGER_WORD); at < high;) {
		struct ledger_block *block = find_block(ledger, at);
		uint64_t end =
			smaller(high, round_down(at, BLOCK_SIZE) + BLOCK_SIZE);

		for (; block && at < end; at += LEDGER_WORD) {
			struct ledger_note *note = &block->note[index_of(at)];

			if (!note->below_sp || note->owner != owner)
				ledger_set_flags(
					note, note->flags & ~EXPLAIN_WRITTEN);
			note->below_sp = false;
		}
		at = end;
	}
}
