/*
 * The file is a header, one event's attributes, the records, and sections
 * for build ids and the ISA. Samples are written as they arrive; the header, which
 * holds their size, is filled in last. All of it is in the host's byte order.
 */
#include <sys/stat.h>

#include "commands/record/perf_event.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" */
#define HEADER_BUILD_ID 2
#define HEADER_ARCH 6

struct section {
	uint64_t offset;
	uint64_t size;
};

struct file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size;
	struct section attrs;
	struct section data;
	struct section event_types;
	uint64_t features[4];
};

/* An old size of the attributes, which every perf reads. */
struct file_attr {
	char attr[PERF_ATTR_SIZE_VER5];
	struct section ids;
};

#define DATA_OFFSET (sizeof(struct file_header) + sizeof(struct file_attr))

#define SAMPLE_TYPE                                            \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

struct sample_event {
	uint64_t ip;
	struct thread_id thread;
	uint64_t time;
	uint64_t period;
	uint64_t count;
	uint64_t chain[UINT16_MAX / sizeof(uint64_t)]; /* and then a snapshot */
};

/* The words that are left for those two, since a record's size has 16 bits. */
#define SAMPLE_ROOM                                       \
	((UINT16_MAX - sizeof(struct perf_event_header) - \
	  offsetof(struct sample_event, chain)) /         \
	 sizeof(uint64_t))

/* A string ends in one to eight zeros, which pad it to whole words. */
static size_t padded_size(const char *text)
{
	return (strlen(text) + 8) & ~(size_t)7;
}

static void write_padded(FILE *stream, const char *text)
{
	static const char zeros[8];

	fputs(text, stream);
	fwrite(zeros, 1, padded_size(text) - strlen(text), stream);
}

void perf_event_write(FILE *stream, struct perf_event_header header,
		      const void *body, size_t size, const char *text)
{
	header.size = (uint16_t)(sizeof(header) + size +
				 (text ? padded_size(text) : 0));
	fwrite(&header, sizeof(header), 1, stream);
	fwrite(body, size, 1, stream);
	if (text)
		write_padded(stream, text);
}

void perf_data_open(struct perf_data *file, const struct run *run,
		    const char *path)
{
	struct stat old;

	if (!path)
		return;
	if (!stat(path, &old) && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode))
		fail_input(
			"-o %s: a profile must be a regular file, since the ELF files are kept beside it",
			path);
	file->run = run;
	file->output = session_open_output(run, path);
	if (!file->output.draft)
		fail_input("-o %s: the report goes to that file", path);
	fseek(file->output.stream, DATA_OFFSET, SEEK_SET);
}

/*
 * perf names a return address by the function that holds it. After a call that
 * ends its function, that is the wrong one, so give the call's last byte.
 */
static uint64_t entry_for_perf(const struct symbols *symbols, uint64_t address)
{
	const struct code_symbol *caller =
		symbols_function(symbols, address - 1);

	return address -
	       (caller && caller != symbols_function(symbols, address));
}

void perf_data_add(struct perf_data *file, const struct sample *sample,
		   struct symbols *kernel)
{
	static struct sample_event event;
	struct perf_event_header header = { .type = PERF_RECORD_SAMPLE };
	const struct symbols *task = sample->symbols;
	size_t words;

	if (!file->output.stream)
		return;
	perf_maps_layout(file, sample->task, task);
	if (sample->in_kernel && !file->has_kernel)
		perf_maps_kernel(file, kernel);
	else if (!sample->in_kernel)
		perf_maps_vdso(file, sample, sample->address);
	header.misc = sample->in_kernel ? PERF_RECORD_MISC_KERNEL :
					  PERF_RECORD_MISC_USER;
	if (sample->exact_address)
		header.misc |= PERF_RECORD_MISC_EXACT_IP;
	event.ip = sample->address;
	event.thread = perf_maps_thread(file, sample->task, sample->thread);
	file->time += sample->period;
	event.time = file->time;
	event.period = sample->period;
	event.count = 0;
	for (size_t i = 0; i < sample->count; i++) {
		bool in_kernel = i < sample->kernel_count;
		uint64_t address = sample->chain[i];

		if (!in_kernel)
			perf_maps_vdso(file, sample, address);
		if (!in_kernel && file->stack_copy)
			continue;
		if (i == 0 || i == sample->kernel_count)
			event.chain[event.count++] =
				in_kernel ? PERF_CONTEXT_KERNEL :
					    PERF_CONTEXT_USER;
		if (sample_is_return(sample, i))
			address = entry_for_perf(in_kernel ? kernel : task,
						 address);
		/* perf must not take a wrong entry for a context marker. */
		event.chain[event.count++] = address < PERF_CONTEXT_MAX ?
						     address :
						     PERF_CONTEXT_MAX - 1;
	}
	words = event.count;
	if (file->stack_copy)
		words += perf_snapshot_put(&file->snapshot, file->run->isa,
					   sample, event.chain + words,
					   SAMPLE_ROOM - words);
	perf_event_write(file->output.stream, header, &event,
			 offsetof(struct sample_event, chain) +
				 words * sizeof(*event.chain),
			 NULL);
	output_check(&file->output);
}

/* The event is whatever a period is measured in. */
static struct file_attr describe_event(const struct perf_data *file,
				       uint64_t period)
{
	const char *unit = file->run->source.unit;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = PERF_ATTR_SIZE_VER5,
		.config = text_equal(unit, "cycles") ?
				  PERF_COUNT_HW_CPU_CYCLES :
				  PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = period,
		.sample_type = SAMPLE_TYPE,
		.exclude_kernel = !file->has_kernel,
		.exclude_hv = 1,
		.mmap = 1,
		.comm = 1,
	};
	struct file_attr stored = { 0 };

	if (text_equal(unit, "nanoseconds")) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
	}
	if (file->stack_copy) {
		attr.sample_type |= PERF_SAMPLE_REGS_USER |
				    PERF_SAMPLE_STACK_USER;
		attr.sample_regs_user = perf_snapshot_mask(file->run->isa);
		attr.sample_stack_user = (uint32_t)file->stack_copy;
		attr.exclude_callchain_user = 1;
	}
	memcpy(stored.attr, &attr, sizeof(stored.attr));
	return stored;
}

/* After the records comes a table of sections, and then the sections. */
static void write_sections(const struct perf_data *file)
{
	FILE *stream = file->output.stream;
	const char *arch = file->run->isa->name;
	uint32_t size = (uint32_t)padded_size(arch);
	off_t table = ftello(stream);
	struct section ids = { .offset = (uint64_t)table + 2 * sizeof(ids) };
	struct section name = { .size = sizeof(size) + size };

	fseeko(stream, (off_t)ids.offset, SEEK_SET);
	perf_maps_build_ids(file, stream);
	name.offset = (uint64_t)ftello(stream);
	ids.size = name.offset - ids.offset;
	fwrite(&size, sizeof(size), 1, stream);
	write_padded(stream, arch);
	fseeko(stream, table, SEEK_SET);
	fwrite(&ids, sizeof(ids), 1, stream);
	fwrite(&name, sizeof(name), 1, stream);
}

void perf_data_finish(struct perf_data *file, uint64_t period, uint64_t lost)
{
	FILE *stream = file->output.stream;
	struct file_header header = {
		.magic = MAGIC,
		.size = sizeof(header),
		.attr_size = sizeof(struct file_attr),
		.attrs = { sizeof(header), sizeof(struct file_attr) },
		.data.offset = DATA_OFFSET,
		.features = { 1 << HEADER_BUILD_ID | 1 << HEADER_ARCH },
	};
	const struct run *run = file->run;
	struct file_attr attr;

	if (!stream)
		return;
	run_each_task(task, run)
		if (!file->layout[task->number])
			perf_maps_layout(file, task->number, task->symbols);
	if (lost)
		perf_event_write(stream,
				 (struct perf_event_header){
					 .type = PERF_RECORD_LOST_SAMPLES },
				 &lost, sizeof(lost), NULL);
	header.data.size = (uint64_t)ftello(stream) - DATA_OFFSET;
	write_sections(file);
	attr = describe_event(file, period);
	fseek(stream, 0, SEEK_SET);
	output_check(&file->output);
	fwrite(&header, sizeof(header), 1, stream);
	fwrite(&attr, sizeof(attr), 1, stream);
}
