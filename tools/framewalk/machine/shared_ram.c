#include "machine/shared_ram.h"

#include <sys/mman.h>
#include <unistd.h>

static int ram = -1;
static size_t ram_size;

char *shared_ram_open(size_t size)
{
	if (ram >= 0)
		close(ram);
	ram = memfd_create("ram", MFD_CLOEXEC);
	ram_size = size;
	if (ram < 0 || ftruncate(ram, (off_t)size))
		fail_run("cannot make the machine's RAM: %m");
	return text_format("/proc/%d/fd/%d", getpid(), ram);
}

static void store(uint64_t offset, const char *bytes, size_t size)
{
	if (pwrite(ram, bytes, size, (off_t)offset) != (ssize_t)size)
		fail_run("cannot write to the machine's RAM: %m");
}

void shared_ram_answer(const struct machine_job *job,
		       const struct log_record *ask)
{
	uint64_t offset = log_number(ask, "address") - job->isa->qemu_ram;
	uint64_t room = log_number(ask, "room");
	struct buffer answer;

	if (offset > ram_size || room > ram_size - offset)
		fail_run("the firmware wants an answer outside its RAM");
	answer = job->answer(job->context, log_text(ask, "what"),
			     log_text(ask, "path"), room);
	/* The first byte tells the firmware that the rest is there. */
	store(offset + 1, answer.bytes + 1, answer.size - 1);
	store(offset, answer.bytes, 1);
	free(answer.bytes);
}
