/*
 * Draining costs far more than sampling: each address becomes a dozen characters,
 * and each character is checksummed. But one sample's chain mostly ends as the
 * one before did, so the packed form lists only the entries that are new.
 */
#include "lib/sample/buffer.h"

#include "drivers/meter.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"
#include "lib/sample/sample_walker.h"

#define BUFFER_SIZE (64u << 10)

/* A packed record takes no more samples once it has this many numbers. */
#define PACK_NUMBERS 2048
#define PACK_KEPT_SHIFT 16

void buffer_init(struct buffer *buffer, size_t max_stack, bool packed)
{
	size_t longest = (max_stack + BUFFER_MARKS) * sizeof(uint64_t);
	uint8_t *memory =
		pool_take(BUFFER_SIZE + sizeof(struct buffer_slot) + longest);

	*buffer = (struct buffer){
		.first = (struct buffer_slot *)memory,
		.next = (struct buffer_slot *)memory,
		.last = (struct buffer_slot *)(memory + BUFFER_SIZE),
		.max_stack = max_stack,
	};
	if (packed)
		buffer->pack =
			pool_take(PACK_NUMBERS * sizeof(uint64_t) + longest);
}

/* Every commit now drains, so the task is still where its sample was taken. */
void buffer_add_snapshots(struct buffer *buffer, size_t size)
{
	buffer->last = buffer->first;
	buffer->stack = pool_take(size);
	buffer->stack_words = size / sizeof(uint64_t);
}

static void begin_record(const char *type, const struct buffer_slot *slot)
{
	log_begin(type);
	log_put_task(slot->task->number);
	log_put_thread(slot->thread);
	log_put_layout(slot->layout);
	log_put_number("n", slot->number);
}

/* As Linux does, it copies from sp up to the first word that cannot be read. */
static void log_snapshot(struct buffer *buffer, const struct buffer_slot *slot)
{
	const struct context *context = &slot->task->context;
	uint64_t sp = context->regs.reg[CPU_SP];
	size_t count = 0;

	while (count < buffer->stack_words &&
	       task_read(slot->task, sp + count * sizeof(uint64_t),
			 &buffer->stack[count], sizeof(uint64_t)))
		count++;
	begin_record("snapshot", slot);
	log_put_address("pc", context->regs.pc);
	log_put_address("status", context->status);
	log_put_list("regs", context->regs.reg, FWALK_REGISTERS);
	if (count)
		log_put_list("stack", buffer->stack, count);
	log_end();
}

static void put_flags(const struct buffer_slot *slot)
{
	log_put_number("exact_address", slot->sample.exact_address);
	log_put_number("claimed", slot->sample.claimed);
	log_put_word("stop", sample_stop_name(slot->sample.stop));
	if (slot->kernel_stop != BUFFER_IN_USER)
		log_put_word("kernel_stop", fwalk_stop_name(slot->kernel_stop));
}

/* Both of these return the slot after the last one that they logged. */
static struct buffer_slot *log_one(struct buffer *buffer,
				   struct buffer_slot *slot)
{
	begin_record("sample", slot);
	log_put_address("address", slot->sample.address);
	put_flags(slot);
	log_put_list("chain", slot->entry, slot->sample.chain.count);
	log_end();
	buffer->logged++;
	return buffer_after(slot);
}

/* The packed form has no place for an address that the chain does not give. */
static bool can_pack(const struct buffer_slot *slot)
{
	size_t first = slot->kernel_stop != BUFFER_IN_USER;

	return slot->sample.chain.count > first &&
	       slot->entry[first] == slot->sample.address;
}

static bool follows(const struct buffer_slot *slot,
		    const struct buffer_slot *before)
{
	return slot->task == before->task && slot->thread == before->thread &&
	       slot->layout == before->layout &&
	       slot->number == before->number + 1 &&
	       slot->kernel_stop == before->kernel_stop &&
	       slot->sample.stop == before->sample.stop &&
	       slot->sample.claimed == before->sample.claimed &&
	       slot->sample.exact_address == before->sample.exact_address;
}

/* How many entries the two chains have in common at their outer ends. */
static size_t common_end(const struct fwalk_chain *a,
			 const struct fwalk_chain *b)
{
	const uint64_t *in_a = a->entry + a->count, *in_b = b->entry + b->count;
	const uint64_t *limit = in_a - smaller(a->count, b->count);

	while (in_a > limit && in_a[-1] == in_b[-1]) {
		in_a--;
		in_b--;
	}
	return (size_t)(a->entry + a->count - in_a);
}

static struct buffer_slot *log_several(struct buffer *buffer,
				       struct buffer_slot *slot)
{
	const struct buffer_slot *before = NULL;
	size_t used = 0;

	begin_record("samples", slot);
	put_flags(slot);
	do {
		const struct fwalk_chain *chain = &slot->sample.chain;
		size_t kept =
			before ? common_end(chain, &before->sample.chain) : 0;
		size_t fresh = chain->count - kept;

		buffer->pack[used++] = kept << PACK_KEPT_SHIFT | fresh;
		for (size_t i = 0; i < fresh; i++)
			buffer->pack[used++] = slot->entry[i];
		buffer->logged++;
		before = slot;
		slot = buffer_after(slot);
	} while (slot < buffer->next && used < PACK_NUMBERS && can_pack(slot) &&
		 follows(slot, before));
	log_put_list("list", buffer->pack, used);
	log_end();
	return slot;
}

void buffer_drain(struct buffer *buffer)
{
	uint64_t start = cpu_meter();

	if (buffer->stack && buffer->next > buffer->first)
		log_snapshot(buffer, buffer->first);
	for (struct buffer_slot *slot = buffer->first; slot < buffer->next;)
		slot = buffer->pack && can_pack(slot) ?
			       log_several(buffer, slot) :
			       log_one(buffer, slot);
	buffer->next = buffer->first;
	buffer->drain_cost += meter_since(start);
}
