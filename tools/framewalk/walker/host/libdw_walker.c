/*
 * The walker `libdw`: elfutils' dwfl_getthread_frames(), which eu-stack and
 * `perf report` use. We give it the modules, the registers and the memory.
 */
#include <elfutils/libdwfl.h>
#include <endian.h>

#include "base/phrase.h"
#include "walker/host/guard.h"
#include "walker/host/host_walker.h"

#define THREAD 1 /* it is shown one thread: whichever runs */

struct libdw_walker {
	struct host_walker walker; /* first, so that each leads to the other */
	Dwfl *dwfl;
	uint64_t module_version;
	double timeout;
	const struct snapshot *snapshot; /* of the walk in hand */
	struct walk *walk;
};

static pid_t next_thread(Dwfl *dwfl, void *libdw, void **thread)
{
	bool is_first = !*thread;

	(void)dwfl;
	*thread = libdw;
	return is_first ? THREAD : 0;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word,
		      void *libdw)
{
	const struct snapshot *snapshot =
		((struct libdw_walker *)libdw)->snapshot;
	uint64_t raw;

	(void)dwfl;
	if (!space_read((void *)&snapshot->space, address, &raw, sizeof(raw)))
		return false;
	*word = snapshot->isa->elf_data == ELFDATA2MSB ? be64toh(raw) :
							 le64toh(raw);
	return true;
}

static bool give_registers(Dwfl_Thread *thread, void *libdw)
{
	/* s390x's DWARF numbers 16 to 31 are the floating-point registers, in this order. */
	static const uint8_t floats[] = { 0, 2,	 4,  6,	 1, 3,	5,  7,
					  8, 10, 12, 14, 9, 11, 13, 15 };
	const struct snapshot *snapshot =
		((struct libdw_walker *)libdw)->snapshot;
	Dwarf_Word values[FWALK_REGISTERS];

	memcpy(values, snapshot->regs.reg, sizeof(values));
	for (size_t i = 0; snapshot->isa->elf_machine == EM_S390 && i < 16; i++)
		values[16 + i] = snapshot->regs.reg[16 + floats[i]];
	dwfl_thread_state_register_pc(thread, snapshot->regs.pc);
	return dwfl_thread_state_registers(thread, 0, FWALK_REGISTERS, values);
}

/* It gets the files that ran, and may not look for others, here or on a network. */
static int find_no_debug_file(Dwfl_Module *module, void **data,
			      const char *name, Dwarf_Addr base,
			      const char *file, const char *link, GElf_Word crc,
			      char **found)
{
	(void)module, (void)data, (void)name, (void)base;
	(void)file, (void)link, (void)crc, (void)found;
	return -1;
}

static void attach(struct libdw_walker *libdw)
{
	static const Dwfl_Callbacks files = { .find_debuginfo =
						      find_no_debug_file };
	static const Dwfl_Thread_Callbacks threads = {
		.next_thread = next_thread,
		.memory_read = read_word,
		.set_initial_registers = give_registers,
	};
	const struct snapshot *snapshot = libdw->snapshot;

	dwfl_end(libdw->dwfl);
	libdw->dwfl = dwfl_begin(&files);
	libdw->module_version = snapshot->module_version;
	array_each(module, &snapshot->modules)
		if (!dwfl_report_elf(libdw->dwfl, module->file->name,
				     module->file->path, -1, module->bias,
				     true))
			message("libdw cannot read %s: %s", module->file->name,
				dwfl_errmsg(-1));
	if (dwfl_report_end(libdw->dwfl, NULL, NULL) ||
	    !dwfl_attach_state(libdw->dwfl, NULL, THREAD, &threads, libdw))
		fail_run("libdw %s cannot unwind %s: %s", libdw->walker.version,
			 snapshot->isa->name, dwfl_errmsg(-1));
}

static int take_frame(Dwfl_Frame *frame, void *context)
{
	struct walk *walk = context;
	Dwarf_Addr pc;

	if (!dwfl_frame_pc(frame, &pc, NULL))
		return DWARF_CB_ABORT;
	if (fwalk_chain_add(&walk->chain, pc))
		return DWARF_CB_OK;
	walk->stop = FWALK_STOP_FULL;
	return DWARF_CB_ABORT;
}

static void unwind(void *context)
{
	struct libdw_walker *libdw = context;
	struct walk *walk = libdw->walk;

	if (libdw->module_version != libdw->snapshot->module_version)
		attach(libdw);
	walk->stop = FWALK_STOP_UNSTATED;
	if (!dwfl_getthread_frames(libdw->dwfl, THREAD, take_frame, walk))
		walk->stop = FWALK_STOP_END;
}

static void walk_with_libdw(struct host_walker *walker,
			    const struct snapshot *snapshot, struct walk *walk)
{
	struct libdw_walker *libdw = (struct libdw_walker *)walker;
	int number;

	if (host_walker_is_retired(walker, walk))
		return;
	walker->restarts = walker->crash_count;
	libdw->snapshot = snapshot;
	libdw->walk = walk;
	number = guard_call(unwind, libdw, libdw->timeout);
	if (!number)
		return;
	/* It is not freed, since that could crash too. */
	libdw->dwfl = NULL;
	libdw->module_version = 0;
	host_walker_fail(walker, walk,
			 number == GUARD_HUNG ?
				 phrase("it gave no chain in %g s",
					libdw->timeout) :
				 phrase("it got signal %d (%s)", number,
					strsignal(number)),
			 number == GUARD_HUNG);
}

struct host_walker *libdw_walker_open(double timeout)
{
	struct libdw_walker *libdw = zeroed(1, sizeof(*libdw));

	libdw->timeout = timeout;
	libdw->walker.walk = walk_with_libdw;
	libdw->walker.version = text_format("elfutils %s", dwfl_version(NULL));
	return &libdw->walker;
}
