/* What STORE SYSTEM INFORMATION and the SCLP say about the machine. */
#include "drivers/s390x/sclp.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/bringup/check.h"
#include "lib/bringup/errata.h"
#include "lib/bringup/machine.h"

#define BASIC_MACHINE (UINT64_C(1) << 28 | 1) /* function 1, selector 1 */
#define BLOCK_SIZE 4096

#define SCLP_CPU_RECONFIGURATION (UINT64_C(1) << 58)

/* The system-information block 1.1.1. Its texts are in EBCDIC. */
struct basic_machine {
	uint8_t unused[32];
	uint8_t manufacturer[16];
	uint8_t type[4];
};

/* They may hold only capitals and digits, and end in blanks. */
static void translate(char *to, const uint8_t *from, size_t size)
{
	static const char *const rows[] = { "?ABCDEFGHI", "?JKLMNOPQR",
					    "??STUVWXYZ", "0123456789" };

	for (; size && *from >= 0xc0 && *from % 16 < 10; size--, from++)
		*to++ = rows[(*from - 0xc0) / 16][*from % 16];
	*to = '\0';
}

static void store_basic_machine(void *block)
{
	register uint64_t function __asm__("0") = BASIC_MACHINE;
	register uint64_t selector __asm__("1") = 1;

	__asm__ volatile("stsi 0(%2)"
			 : "+d"(function)
			 : "d"(selector), "a"(block)
			 : "cc", "memory");
}

/*
 * QEMU is the manufacturer only where it emulates the CPU. It reports no version,
 * but 7.2 claims that its SCLP can reconfigure CPUs, and 10.0 does not.
 */
static void identify_qemu(void)
{
	bool old = sclp_facilities() & SCLP_CPU_RECONFIGURATION;

	report_print("# emulator: QEMU, taken for %s\n", old ? "7.2" : "10.0");
	errata_platform.qemu = old ? ERRATA_VERSION(7, 2) :
				     ERRATA_VERSION(10, 0);
}

void machine_identify(const struct platform *platform)
{
	struct basic_machine *block = pool_take_aligned(BLOCK_SIZE, BLOCK_SIZE);
	char manufacturer[sizeof(block->manufacturer) + 1];
	char type[sizeof(block->type) + 1];
	struct context guard;

	(void)platform;
	memset(block, 0, sizeof(*block));
	context_call(&guard, store_basic_machine, block, NULL);
	translate(manufacturer, block->manufacturer, sizeof(manufacturer) - 1);
	translate(type, block->type, sizeof(type) - 1);
	report_print("# machine: manufacturer %s, type %s\n", manufacturer,
		     type);
	if (strcmp(manufacturer, "QEMU") == 0)
		identify_qemu();
}
