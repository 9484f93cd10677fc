#include "lib/sample/buffer.h"

#include "drivers/meter.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"

#define BUFFER_SIZE (64u << 10)

void buffer_init(struct buffer *buffer, size_t max_stack)
{
	uint8_t *memory = pool_take(BUFFER_SIZE + sizeof(struct buffer_slot) +
				    max_stack * sizeof(uint64_t));

	*buffer = (struct buffer){
		.first = (struct buffer_slot *)memory,
		.next = (struct buffer_slot *)memory,
		.last = (struct buffer_slot *)(memory + BUFFER_SIZE),
		.max_stack = max_stack,
	};
}

void buffer_drain(struct buffer *buffer)
{
	uint64_t start = cpu_meter();

	for (struct buffer_slot *slot = buffer->first; slot < buffer->next;
	     slot = buffer_after(slot)) {
		const struct fwalk_sample *sample = &slot->sample;

		log_begin("sample");
		log_put_number("n", slot->number);
		log_put_address("address", sample->address);
		log_put_number("exact_address", sample->exact_address);
		log_put_number("claimed", sample->claimed);
		log_put_word("stop", fwalk_stop_name(sample->stop));
		log_put_list("chain", slot->entry, sample->chain.count);
		log_end();
		buffer->logged++;
	}
	buffer->next = buffer->first;
	buffer->drain_cost += meter_since(start);
}
