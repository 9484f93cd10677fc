#include "machine/machine.h"

#include "machine/emulator.h"

struct machine *machine_choose(const struct machine_options *options)
{
	if (options->replacement)
		return options->replacement;
	if (options->name && text_equal(options->name, "hercules"))
		return &hercules_emulator.machine;
	return &qemu_emulator.machine;
}

struct machine_outcome machine_run(const struct machine_job *job)
{
	struct machine *machine = machine_choose(job->options);

	return machine->run(machine, job);
}

void machine_narrow(struct isa_choice *choice,
		    const struct machine_options *options)
{
	if (options->name)
		isa_narrow_by(choice, ISA_MACHINES, "--machine",
			      text_before(options->name, ","));
	if (options->bios)
		isa_narrow(choice, isa_by_name("riscv64"), "--bios");
}

struct buffer machine_initrd(const struct machine_job *job)
{
	size_t size = job->text_initrd ? strlen(job->text_initrd) :
					 bundle_size(&job->bundle);
	struct buffer initrd = { resize(NULL, size, 1), size, size };

	if (job->text_initrd)
		memcpy(initrd.bytes, job->text_initrd, size);
	else
		bundle_write(&job->bundle, initrd.bytes);
	return initrd;
}
