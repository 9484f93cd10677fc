/*
 * The walker `gdb`. gdb_walker.py runs inside gdb-multiarch, and is a walker on a
 * pipe. But gdb takes registers and memory only from a target, so we also serve
 * it the least of its remote protocol, over a socket in our private folder.
 */
#include <elf.h>
#include <endian.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/process.h"
#include "walker/host/pipe_messages.h"
#include "walker/host/pipe_walker.h"

#define LONGEST_READ 4096

/* s390x: problem state, with 64-bit addresses. */
#define PSW_MASK UINT64_C(0x0705000180000000)

struct gdb_walker {
	struct pipe_walker pipe; /* first, so that each leads to the other */
	int listener;
	bool acknowledges; /* until gdb asks us not to */
	struct buffer received, reply;
};

static void add_words(struct gdb_walker *gdb, const uint64_t *words,
		      size_t count)
{
	bool is_big = gdb->pipe.snapshot->isa->elf_data == ELFDATA2MSB;

	for (size_t i = 0; i < count; i++) {
		uint64_t word = is_big ? htobe64(words[i]) : htole64(words[i]);

		pipe_add_hex(&gdb->reply, &word, sizeof(word));
	}
}

/* In the order that gdb assumes of a target that does not describe itself. */
static void add_registers(struct gdb_walker *gdb)
{
	static const uint32_t access_and_control[16 + 1];
	const struct fwalk_regs *regs = &gdb->pipe.snapshot->regs;

	if (gdb->pipe.snapshot->isa->elf_machine == EM_RISCV) {
		add_words(gdb, regs->reg, 32);
		add_words(gdb, &regs->pc, 1);
		return;
	}
	add_words(gdb, (const uint64_t[]){ PSW_MASK, regs->pc }, 2);
	add_words(gdb, regs->reg, 16);
	pipe_add_hex(&gdb->reply, access_and_control,
		     sizeof(access_and_control));
	add_words(gdb, regs->reg + 16, 16);
}

/* "ADDRESS,SIZE" */
static void add_memory(struct gdb_walker *gdb, char *range)
{
	uint64_t address = strtoull(range, &range, 16);
	uint64_t size = strtoull(range + (*range == ','), NULL, 16);
	uint8_t bytes[LONGEST_READ];

	if (size <= sizeof(bytes) &&
	    space_read((void *)&gdb->pipe.snapshot->space, address, bytes,
		       size))
		pipe_add_hex(&gdb->reply, bytes, size);
	else
		buffer_add(&gdb->reply, "E01", 3);
}

/* An empty reply says that we do not know the request. */
static void answer(struct gdb_walker *gdb, char *request)
{
	struct buffer *reply = &gdb->reply;
	const char *text = "";
	unsigned int sum = 0;
	char end[4];
	size_t start;

	reply->size = 0;
	buffer_add(reply, "+", gdb->acknowledges);
	buffer_add(reply, "$", 1);
	start = reply->size;
	if (*request == 'g')
		add_registers(gdb);
	else if (*request == 'm')
		add_memory(gdb, request + 1);
	else if (*request == '?')
		text = "S05";
	else if (text_starts(request, "qSupported"))
		text = "PacketSize=2000;QStartNoAckMode+";
	else if (*request == 'H' || text_equal(request, "QStartNoAckMode"))
		text = "OK";
	gdb->acknowledges &= !text_equal(request, "QStartNoAckMode");
	buffer_add(reply, text, strlen(text));
	for (size_t i = start; i < reply->size; i++)
		sum += (uint8_t)reply->bytes[i];
	snprintf(end, sizeof(end), "#%02x", sum % 256);
	buffer_add(reply, end, strlen(end));
	/* If gdb has gone, its pipe says so. */
	send(gdb->pipe.child.side, reply->bytes, reply->size, MSG_NOSIGNAL);
}

/* A request is "$TEXT#SUM", and gdb waits for the reply before it sends another. */
static void serve(struct child *child)
{
	struct gdb_walker *gdb =
		(void *)((char *)child -
			 offsetof(struct gdb_walker, pipe.child));
	char *start, *end;

	if (child->side == gdb->listener) {
		child->side = accept4(gdb->listener, NULL, NULL, SOCK_CLOEXEC);
		gdb->acknowledges = true;
		gdb->received.size = 0;
	} else if (buffer_read(&gdb->received, child->side) <= 0) {
		close(child->side);
		child->side = gdb->listener;
	} else if ((start = strchr(gdb->received.bytes, '$')) &&
		   (end = strchr(start, '#')) && strlen(end) >= 3) {
		*end = '\0';
		answer(gdb, start + 1);
		gdb->received.size = 0;
	}
}

/* Bound by way of its folder's descriptor, since a socket's path must be short. */
static int listen_in(const char *folder, const char *name)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	int fd = open(folder, O_PATH | O_CLOEXEC);

	snprintf(address.sun_path, sizeof(address.sun_path),
		 "/proc/self/fd/%d/%s", fd, name);
	if (bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(listener, 1))
		fail_run("cannot make a socket for gdb in %s: %m", folder);
	close(fd);
	return listener;
}

struct host_walker *gdb_walker_open(double timeout)
{
	static unsigned int opened;
	struct gdb_walker *gdb = zeroed(1, sizeof(*gdb));
	struct child *child = &gdb->pipe.child;
	char *folder = cleanup_scratch_path("");
	char *name = text_format("gdb-%u", opened++);

	pipe_walker_init(&gdb->pipe, timeout);
	child->side = gdb->listener = listen_in(folder, name);
	child->serve = serve;
	WORDS_ADD(&child->command, "gdb-multiarch", "-nx", "-batch", "-cd",
		  folder, "-x", process_built_file("share/gdb_walker.py"),
		  "-ex", text_format("python main('%s')", name));
	return &gdb->pipe.walker;
}
