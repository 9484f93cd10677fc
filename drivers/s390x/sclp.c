/*
 * A request is a command and a control block (the SCCB) of up to a page, which
 * gets the answer. A service-signal interruption follows it.
 */
#include "drivers/s390x/sclp.h"

#include "arch/context.h"
#include "arch/s390x/lowcore.h"
#include "lib/base/bytes.h"

#define READ_SCP_INFO 0x00020001
#define READ_SCP_INFO_FORCED 0x00120001
#define WRITE_EVENT_DATA 0x00760005
#define READ_EVENT_DATA 0x00770005
#define WRITE_EVENT_MASK 0x00780005

#define NORMAL_READ_COMPLETION 0x0010
#define NORMAL_COMPLETION 0x0020
#define INVALID_COMMAND 0x01f0
#define CC_BUSY 2

/* The function code and control mask with which Linux reads the information. */
#define READ_INFO_FUNCTION 0x80000080

#define SCCB_SIZE 4096
#define SCCB_HEADER 8
#define EVENT_HEADER 6

static struct {
	uint16_t length;
	uint8_t function[4];
	uint16_t response;
	union {
		struct {
			uint16_t length;
			uint8_t type;
			uint8_t flags[3];
			uint8_t data[SCLP_MAX_EVENT];
		} event;
		struct {
			uint16_t reserved;
			uint16_t length;
			uint32_t we_receive, we_send;
			uint32_t it_receives, it_sends;
		} mask;
		struct {
			uint16_t rnmax; /* how many increments of storage */
			uint8_t rnsize; /* the megabytes in each */
			uint8_t unused[37];
			uint64_t facilities;
			uint8_t more_unused[44];
			/* Each stands in for its narrow field, if that is 0. */
			uint32_t rnsize2;
			uint64_t rnmax2;
		} storage;
	};
} sccb __attribute__((aligned(SCCB_SIZE)));

_Static_assert(sizeof(sccb) == SCCB_SIZE, "the SCCB fills a page");

static void load_cr0(uint64_t value)
{
	__asm__ volatile("lctlg 0, 0, %0" : : "Q"(value) : "memory");
}

static void await_signal(void *unused)
{
	(void)unused;
	cpu_allow_interrupts();
	for (;;)
		;
}

static int service_call(uint64_t command)
{
	int cc;

	__asm__ volatile(".insn rre, 0xb2200000, %1, %2\n\t" /* servc */
			 "ipm %0\n\t"
			 "srl %0, 28"
			 : "=d"(cc)
			 : "d"(command), "a"(&sccb)
			 : "cc", "memory");
	return cc;
}

/* Returns the response code, or 0 if the request was not accepted. */
static uint16_t request(uint64_t command, uint32_t function, size_t length)
{
	struct context context;
	int cc;

	sccb.length = (uint16_t)length;
	sccb.response = 0;
	memcpy(sccb.function, &function, sizeof(sccb.function));
	do
		cc = service_call(command);
	while (cc == CC_BUSY);
	if (cc)
		return 0;

	/* Input raises the same signal, so wait until there is an answer. */
	load_cr0(CR0_AFP | CR0_VECTOR | CR0_SERVICE_SIGNAL);
	do
		context_call(&context, await_signal, NULL, NULL);
	while (!sccb.response);
	load_cr0(CR0_USUAL);
	return sccb.response;
}

/* A machine may have only one of the two commands. */
static bool read_info(void)
{
	uint16_t response;

	memset(&sccb.storage, 0, sizeof(sccb.storage));
	response = request(READ_SCP_INFO_FORCED, READ_INFO_FUNCTION, SCCB_SIZE);
	if (response == INVALID_COMMAND)
		response =
			request(READ_SCP_INFO, READ_INFO_FUNCTION, SCCB_SIZE);
	return response == NORMAL_READ_COMPLETION;
}

uint64_t sclp_memory_size(void)
{
	if (!read_info())
		return 0;
	return (sccb.storage.rnmax ?: sccb.storage.rnmax2) *
		       (sccb.storage.rnsize ?: sccb.storage.rnsize2)
	       << 20;
}

uint64_t sclp_facilities(void)
{
	return read_info() ? sccb.storage.facilities : 0;
}

uint32_t sclp_subscribe(uint32_t read_mask, uint32_t write_mask)
{
	memset(&sccb.mask, 0, sizeof(sccb.mask));
	sccb.mask.length = sizeof(sccb.mask.we_send);
	sccb.mask.we_receive = read_mask;
	sccb.mask.we_send = write_mask;
	request(WRITE_EVENT_MASK, 0, SCCB_HEADER + sizeof(sccb.mask));
	return sccb.mask.it_receives;
}

void sclp_write_event(uint8_t type, const void *data, size_t size)
{
	memset(&sccb.event, 0, EVENT_HEADER);
	sccb.event.length = (uint16_t)(EVENT_HEADER + size);
	sccb.event.type = type;
	memcpy(sccb.event.data, data, size);
	request(WRITE_EVENT_DATA, 0, SCCB_HEADER + EVENT_HEADER + size);
}

size_t sclp_read_event(uint8_t type, const uint8_t **data)
{
	memset(&sccb.event, 0, EVENT_HEADER);
	*data = sccb.event.data;
	if (request(READ_EVENT_DATA, 0, SCCB_SIZE) != NORMAL_COMPLETION ||
	    sccb.event.type != type || sccb.event.length < EVENT_HEADER)
		return 0;
	return smaller(sccb.event.length - (size_t)EVENT_HEADER,
		       SCLP_MAX_EVENT);
}
