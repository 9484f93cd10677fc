#include "commands/record/sample.h"

#include <linux/perf_event.h>

/* In a `samples` record, each chain's header is kept * KEPT_UNIT + fresh. */
#define KEPT_UNIT 0x10000

static _Noreturn void reject(void)
{
	fail_input("the log has a malformed sample");
}

/* Takes the context markers out of the chain, and hands the sample on. */
static void deliver(const struct sample_reader *reader, struct sample sample,
		    const uint64_t *marked, size_t count)
{
	static uint64_t chain[SAMPLE_LONGEST_CHAIN];
	size_t at = 0;

	sample.in_kernel = count && marked[0] == PERF_CONTEXT_KERNEL;
	if (sample.in_kernel) {
		for (at = 1; at < count && marked[at] != PERF_CONTEXT_USER;
		     at++)
			chain[sample.count++] =
				marked[at] - reader->kernel_bias;
		sample.kernel_count = sample.count;
		sample.address -= reader->kernel_bias;
		at++;
	}
	for (; at < count; at++)
		chain[sample.count++] = marked[at];
	sample.chain = chain;
	reader->take(reader->run, &sample);
}

/* Each chain is its fresh entries, then the last ones of the chain before. */
static void unpack(const struct sample_reader *reader, struct sample sample,
		   const uint64_t *list, size_t size)
{
	static uint64_t room[SAMPLE_LONGEST_CHAIN];
	size_t count = 0;

	for (size_t at = 0; at < size; sample.number++) {
		size_t kept = list[at] / KEPT_UNIT;
		size_t fresh = list[at++] % KEPT_UNIT;
		uint64_t *chain;

		if (kept > count || fresh > size - at ||
		    kept + fresh > SAMPLE_LONGEST_CHAIN || kept + fresh == 0)
			reject();
		count = kept + fresh;
		chain = room + SAMPLE_LONGEST_CHAIN - count;
		memcpy(chain, list + at, fresh * sizeof(*list));
		at += fresh;
		sample.address =
			chain[count > 1 && *chain == PERF_CONTEXT_KERNEL];
		deliver(reader, sample, chain, count);
	}
}

void sample_read(const struct sample_reader *reader,
		 const struct log_record *record)
{
	bool packed = log_is(record, "samples");
	const struct run *task = session_task(reader->run, record);
	struct sample sample = {
		.number = log_number(record, "n"),
		.period = reader->period,
		.task = task->number,
		.thread = log_number(record, "thread"),
		.symbols = session_symbols(task, log_number(record, "layout")),
		.address = log_number(record, "address"),
		.exact_address = log_number(record, "exact_address"),
		.claimed = log_number(record, "claimed"),
		.stop = log_text(record, "stop"),
		.kernel_stop = log_text(record, "kernel_stop"),
	};
	struct numbers list = fields_list(record, packed ? "list" : "chain");

	if (packed)
		unpack(reader, sample, list.item, list.count);
	else if (list.count <= SAMPLE_LONGEST_CHAIN)
		deliver(reader, sample, list.item, list.count);
	else
		reject();
	free(list.item);
}

bool sample_is_return(const struct sample *sample, size_t index)
{
	if (index == 0)
		return false;
	/* The task's pc during a system call lies after the instruction. */
	return index <= sample->kernel_count ||
	       symbols_is_return(sample->symbols, sample->chain[index - 1],
				 sample->chain[index]);
}
