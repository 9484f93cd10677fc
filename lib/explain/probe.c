#include "lib/explain/probe.h"

#include "lib/base/bytes.h"

/* explain.mk makes the copies. Each ISA lacks some of the walkers. */
#define PROBED(name)                                    \
	extern fwalk_walker name __attribute__((weak)); \
	extern fwalk_walker probed_##name __attribute__((weak))

PROBED(fwalk_linux_2019);
PROBED(fwalk_linux_2023);
PROBED(fwalk_linux_2024);
PROBED(fwalk_frame);
PROBED(fwalk_exact);
PROBED(fwalk_sframe_walk);
extern fwalk_extension probed_fwalk_exact_extras __attribute__((weak));

/* Fills the chain before a walk, to show which entries have been written. */
#define UNLISTED UINT64_MAX

/* The sanitizer's calls carry no context, so the walk in progress is global. */
static struct {
	fwalk_walker *probed;
	struct probe_reads *reads;
	const struct fwalk_regs *regs;
	struct fwalk_memory memory;
	const uint64_t *unlisted, *chain_end;
} walk;

static void record(uint64_t where, uint64_t size, uint64_t value)
{
	size_t index = walk.reads->count++;
	uint64_t *field;

	if (index >= EXPLAIN_MAX_READS)
		return;
	walk.reads->listed[index] = 0;
	for (; walk.unlisted < walk.chain_end && *walk.unlisted != UNLISTED;
	     walk.unlisted++)
		walk.reads->listed[index]++;
	field = &walk.reads->field[index * EXPLAIN_READ_FIELDS];
	field[EXPLAIN_READ_WHERE] = where;
	field[EXPLAIN_READ_SIZE] = size;
	field[EXPLAIN_READ_VALUE] = value;
}

/* A long read counts as one for each word. Less than a word has no value. */
static void record_memory(uint64_t address, const uint8_t *bytes, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		uint64_t value = 0;

		part = smaller(size - done, sizeof(value));
		if (part == sizeof(value))
			memcpy(&value, bytes + done, part);
		record(address + done, part, value);
	}
}

static void take_load(uintptr_t place, size_t size)
{
	uint64_t in_window = place - (uintptr_t)walk.memory.window;
	uint64_t window_size = walk.memory.high - walk.memory.low;
	uint64_t reg;

	if (!walk.regs)
		return;
	reg = (place - (uintptr_t)walk.regs->reg) / sizeof(uint64_t);
	if (in_window < window_size)
		record_memory(walk.memory.low + in_window, (const void *)place,
			      smaller(size, window_size - in_window));
	else if (reg < FWALK_REGISTERS && size <= sizeof(uint64_t))
		record(reg, EXPLAIN_READ_REGISTER, walk.regs->reg[reg]);
}

static bool read_and_record(void *context, uint64_t address, void *buffer,
			    size_t size)
{
	bool done = walk.memory.read(context, address, buffer, size);

	if (done)
		record_memory(address, buffer, size);
	else
		record(address,
		       smaller(size, EXPLAIN_READ_BYTES) | EXPLAIN_READ_FAILED,
		       0);
	return done;
}

static enum fwalk_stop walk_and_record(const struct fwalk_target *target,
				       const struct fwalk_regs *regs,
				       struct fwalk_chain *chain)
{
	struct fwalk_target watched = *target;
	enum fwalk_stop stop;

	for (size_t i = 0; i < chain->capacity; i++)
		chain->entry[i] = UNLISTED;
	walk.unlisted = chain->entry;
	walk.chain_end = chain->entry + chain->capacity;
	walk.regs = regs;
	walk.memory = target->memory;
	watched.memory.read = read_and_record;
	/* The reads that are shown must not depend on the steps before. */
	watched.cache = NULL;
	watched.frame_cache = NULL;
	if (watched.extras)
		watched.extras = probed_fwalk_exact_extras;
	stop = walk.probed(&watched, regs, chain);
	walk.regs = NULL;
	return stop;
}

/* A walker of the user's own is compiled to announce its loads already. */
fwalk_walker *probe_attach(struct walker *walker)
{
	fwalk_walker *const copies[][2] = {
		{ fwalk_linux_2019, probed_fwalk_linux_2019 },
		{ fwalk_linux_2023, probed_fwalk_linux_2023 },
		{ fwalk_linux_2024, probed_fwalk_linux_2024 },
		{ fwalk_frame, probed_fwalk_frame },
		{ fwalk_exact, probed_fwalk_exact },
		{ fwalk_sframe_walk, probed_fwalk_sframe_walk },
	};
	fwalk_walker *probed = walker->walk;

	for (size_t i = 0; i < COUNT_OF(copies); i++)
		if (walker->walk == copies[i][0] && copies[i][1])
			probed = copies[i][1];
	walker->walk = walk_and_record;
	return probed;
}

void probe_listen(fwalk_walker *probed, struct probe_reads *reads)
{
	walk.probed = probed;
	walk.reads = reads;
	walk.regs = NULL;
	reads->count = 0;
}

/* What the sanitizer calls, under the names that it gives them. */
#define ON_LOAD(size)                                                \
	void probe_load##size(uintptr_t) __asm__("__asan_load" #size \
						 "_noabort");        \
	void probe_load##size(uintptr_t place)                       \
	{                                                            \
		take_load(place, size);                              \
	}

ON_LOAD(1)
ON_LOAD(2)
ON_LOAD(4)
ON_LOAD(8)
ON_LOAD(16)

void probe_load(uintptr_t place, size_t size) __asm__("__asan_loadN_noabort");
void probe_no_return(void) __asm__("__asan_handle_no_return");

void probe_load(uintptr_t place, size_t size)
{
	take_load(place, size);
}

void probe_no_return(void)
{
}
