/*
 * The file is a header, one event's attributes, the records, and a section
 * that names the ISA. Samples are written as they arrive; the header, which
 * holds their size, is filled in last. All of it is in the host's byte order.
 *
 * perf finds names by the MMAP records, which give the paths of ELF files.
 */
#include "commands/record/perf_data.h"

#include <linux/perf_event.h>
#include <sys/stat.h>

#include "base/phrase.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" */
#define HEADER_ARCH 6
#define COMM_LENGTH 15
#define KERNEL_PID UINT32_MAX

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

struct thread_id {
	uint32_t pid;
	uint32_t tid;
};

struct mmap_event {
	struct thread_id thread;
	uint64_t start;
	uint64_t length;
	uint64_t file_offset;
};

#define SAMPLE_TYPE                                            \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

struct sample_event {
	uint64_t ip;
	struct thread_id thread;
	uint64_t time;
	uint64_t period;
	uint64_t count;
	uint64_t chain[SAMPLE_LONGEST_CHAIN + 2];
};

/* perf takes 0 for the idle task. */
static struct thread_id thread_of(size_t task)
{
	return (struct thread_id){ (uint32_t)task + 1, (uint32_t)task + 1 };
}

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

/* `text`, unless NULL, follows the body. */
static void write_event(struct perf_data *file, struct perf_event_header header,
			const void *body, size_t size, const char *text)
{
	FILE *stream = file->output.stream;

	header.size = (uint16_t)(sizeof(header) + size +
				 (text ? padded_size(text) : 0));
	fwrite(&header, sizeof(header), 1, stream);
	fwrite(body, size, 1, stream);
	if (text)
		write_padded(stream, text);
	output_check(&file->output);
}

static void write_mmap(struct perf_data *file, uint16_t misc,
		       struct mmap_event event, const char *path)
{
	write_event(file,
		    (struct perf_event_header){ PERF_RECORD_MMAP, misc, 0 },
		    &event, sizeof(event), path);
}

/* Maps the code of an ELF file into a task, or with KERNEL_PID into all. */
static void map_code(struct perf_data *file, struct thread_id thread,
		     const struct symbols *symbols)
{
	bool is_kernel = thread.pid == KERNEL_PID;
	const char *path = elf_copies_keep(&file->copies, file->output.path,
					   symbols, is_kernel ? ".ko" : ".elf");
	Elf *elf = symbols_elf(symbols);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			write_mmap(file,
				   is_kernel ? PERF_RECORD_MISC_KERNEL :
					       PERF_RECORD_MISC_USER,
				   (struct mmap_event){ thread, segment.p_vaddr,
							segment.p_memsz,
							segment.p_offset },
				   path);
}

static void describe_task(struct perf_data *file, const struct run *task)
{
	struct thread_id thread = thread_of(task->number);
	const char *name = phrase("%.*s", COMM_LENGTH, task->program->name);

	write_event(file,
		    (struct perf_event_header){ .type = PERF_RECORD_COMM },
		    &thread, sizeof(thread), phrase_printable(name));
	map_code(file, thread, task->symbols);
}

/*
 * perf would look for a kernel's names in the host's own /proc/kallsyms, but
 * reads a module's from its file. So the supervisor is given as a module of a
 * kernel that is empty.
 */
static void describe_kernel(struct perf_data *file, struct symbols *kernel)
{
	struct thread_id thread = { KERNEL_PID, 0 };
	uint64_t unused = UINT64_C(0xffffffff80000000);

	file->has_kernel = true;
	write_mmap(file, PERF_RECORD_MISC_KERNEL,
		   (struct mmap_event){ thread, unused, 1, unused },
		   "[kernel.kallsyms]_text");
	map_code(file, thread, kernel);
}

/* The vDSO is mapped, and copied, only for a task that has a sample in it. */
static void describe_vdso(struct perf_data *file, size_t task, uint64_t address)
{
	const struct symbols *vdso =
		symbols_attached(file->run->task[task].symbols);

	if (!vdso || file->has_vdso[task] ||
	    !symbols_file_place(vdso, address).file)
		return;
	file->has_vdso[task] = true;
	map_code(file, thread_of(task), vdso);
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
	run_each_task(task, run)
		describe_task(file, task);
}

/*
 * perf names a return address by the function that holds it. After a call that
 * ends its function, that is the wrong one, so give the call's last byte.
 */
static uint64_t entry_for_perf(const struct symbols *symbols, uint64_t address)
{
	struct place caller = symbols_place(symbols, address, true);

	return address -
	       (caller.function &&
		caller.function !=
			symbols_place(symbols, address, false).function);
}

void perf_data_add(struct perf_data *file, const struct sample *sample,
		   struct symbols *kernel)
{
	static struct sample_event event;
	struct perf_event_header header = { .type = PERF_RECORD_SAMPLE };
	const struct symbols *task;

	if (!file->output.stream)
		return;
	task = file->run->task[sample->task].symbols;
	if (sample->in_kernel && !file->has_kernel)
		describe_kernel(file, kernel);
	else if (!sample->in_kernel)
		describe_vdso(file, sample->task, sample->address);
	header.misc = sample->in_kernel ? PERF_RECORD_MISC_KERNEL :
					  PERF_RECORD_MISC_USER;
	if (sample->exact_address)
		header.misc |= PERF_RECORD_MISC_EXACT_IP;
	event.ip = sample->address;
	event.thread = thread_of(sample->task);
	file->time += sample->period;
	event.time = file->time;
	event.period = sample->period;
	event.count = 0;
	for (size_t i = 0; i < sample->count; i++) {
		bool in_kernel = i < sample->kernel_count;
		uint64_t address = sample->chain[i];

		if (!in_kernel)
			describe_vdso(file, sample->task, address);
		if (i == 0 || i == sample->kernel_count)
			event.chain[event.count++] =
				in_kernel ? PERF_CONTEXT_KERNEL :
					    PERF_CONTEXT_USER;
		if (sample_is_return(sample, i, task))
			address = entry_for_perf(in_kernel ? kernel : task,
						 address);
		/* perf must not take a wrong entry for a context marker. */
		event.chain[event.count++] = address < PERF_CONTEXT_MAX ?
						     address :
						     PERF_CONTEXT_MAX - 1;
	}
	write_event(file, header, &event,
		    offsetof(struct sample_event, chain) +
			    event.count * sizeof(*event.chain),
		    NULL);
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
	memcpy(stored.attr, &attr, sizeof(stored.attr));
	return stored;
}

/* After the records comes a table of sections, and then the sections. */
static void write_arch(FILE *stream, const char *name)
{
	uint32_t size = (uint32_t)padded_size(name);
	struct section section = {
		.offset = (uint64_t)ftello(stream) + sizeof(section),
		.size = sizeof(size) + size,
	};

	fwrite(&section, sizeof(section), 1, stream);
	fwrite(&size, sizeof(size), 1, stream);
	write_padded(stream, name);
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
		.features = { 1 << HEADER_ARCH },
	};
	struct file_attr attr;

	if (!stream)
		return;

	if (lost)
		write_event(file,
			    (struct perf_event_header){
				    .type = PERF_RECORD_LOST_SAMPLES },
			    &lost, sizeof(lost), NULL);
	header.data.size = (uint64_t)ftello(stream) - DATA_OFFSET;
	write_arch(stream, file->run->isa->name);
	attr = describe_event(file, period);
	fseek(stream, 0, SEEK_SET);
	output_check(&file->output);
	fwrite(&header, sizeof(header), 1, stream);
	fwrite(&attr, sizeof(attr), 1, stream);
}
