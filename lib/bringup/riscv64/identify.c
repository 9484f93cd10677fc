/* What the SBI and the device tree say about the machine. */
#include "drivers/fdt.h"
#include "lib/base/bytes.h"
#include "lib/bringup/bringup.h"
#include "lib/bringup/errata.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/pattern.h"
#include "lib/bringup/riscv64/checks.h"

#define IMPL_OPENSBI 1

#define CPU_DEPTH 3 /* as in /cpus/cpu@0 */
#define SBI_MEMORY "mmode_resv" /* OpenSBI's nodes in /reserved-memory */

struct machine_facts machine_facts;

/* Walking the tree is slow, so one walk gathers everything. */
static struct {
	bool lists_ziccrse;
	uint64_t harts[BRINGUP_MAX_CPUS];
	size_t hart_count;
} tree;

static uint64_t ask(uint64_t function)
{
	return hardware_call(SBI_EXT_BASE, function, 0).value;
}

/* Older trees have only riscv,isa, where each long name follows an underscore. */
static bool lists_extension(const struct fdt *fdt, const struct fdt_node *node,
			    const char *name)
{
	struct fdt_value isa = fdt_property(fdt, node, "riscv,isa");
	size_t length = strlen(name);

	for (size_t at = 1; at + length < isa.size; at++)
		if (isa.bytes[at - 1] == '_' &&
		    (isa.bytes[at + length] == '_' ||
		     !isa.bytes[at + length]) &&
		    !memcmp(isa.bytes + at, name, length))
			return true;
	return fdt_lists(fdt_property(fdt, node, "riscv,isa-extensions"), name);
}

/* The SBI marks the harts that are not ours, such as one without S-mode. */
static void read_hart(const struct fdt *fdt, const struct fdt_node *node,
		      uint64_t boot_hart)
{
	struct fdt_value status = fdt_property(fdt, node, "status");
	struct fdt_value reg = fdt_property(fdt, node, "reg");
	uint64_t id = bytes_big_endian(reg.bytes, reg.size);

	if (!reg.size || (status.bytes && !fdt_lists(status, "okay") &&
			  !fdt_lists(status, "ok")))
		return;
	if (id == boot_hart) {
		tree.lists_ziccrse = lists_extension(fdt, node, "ziccrse");
		machine_facts.lists_sstc = lists_extension(fdt, node, "sstc");
		machine_facts.lists_ssccfg =
			lists_extension(fdt, node, "ssccfg");
	} else if (tree.hart_count < COUNT_OF(tree.harts)) {
		tree.harts[tree.hart_count++] = id;
	}
}

static void read_tree(const struct fdt *fdt, uint64_t boot_hart)
{
	uint64_t size;

	for (struct fdt_node node = { 0 }; fdt_next_node(fdt, &node);) {
		if (node.depth == CPU_DEPTH && fdt_node_is(&node, "cpu"))
			read_hart(fdt, &node, boot_hart);
		else if (!machine_facts.has_sbi_memory &&
			 !memcmp(node.name, SBI_MEMORY, strlen(SBI_MEMORY)))
			machine_facts.has_sbi_memory =
				fdt_range(fdt, &node, 0,
					  &machine_facts.sbi_memory, &size);
		else if (!machine_facts.has_pmu_node)
			machine_facts.has_pmu_node = fdt_lists(
				fdt_property(fdt, &node, "compatible"),
				"riscv,pmu");
	}
}

/*
 * QEMU 7.2 gives its version in marchid and mimpid, a byte for each number.
 * 10.0 gives zeros, and is known only by what its device tree lists.
 */
static void identify_cpu(const char *model)
{
	uint64_t vendor = ask(SBI_BASE_GET_MVENDORID),
		 arch = ask(SBI_BASE_GET_MARCHID);
	uint64_t release = ask(SBI_BASE_GET_MIMPID);
	uint64_t major = release >> 16, minor = release >> 8 & 0xff;

	report_print("# CPU: mvendorid 0x%lx, marchid 0x%lx, mimpid 0x%lx\n",
		     vendor, arch, release);
	if (vendor || arch != release)
		return;
	if (major && major <= 0xff) {
		report_print("# emulator: QEMU %lu.%lu\n", major, minor);
		errata_platform.qemu = ERRATA_VERSION(major, minor);
	} else if (pattern_matches("*qemu", model) && tree.lists_ziccrse) {
		report_print("# emulator: QEMU, taken for 10.0\n");
		errata_platform.qemu = ERRATA_VERSION(10, 0);
	}
}

static void identify_sbi(void)
{
	uint64_t spec = ask(SBI_BASE_GET_SPEC_VERSION),
		 id = ask(SBI_BASE_GET_IMPL_ID);
	uint64_t version = ask(SBI_BASE_GET_IMPL_VERSION);

	machine_facts.sbi_major = spec >> 24;
	errata_platform.opensbi = id == IMPL_OPENSBI ? version : 0;
	if (id == IMPL_OPENSBI)
		report_print("# SBI %lu.%lu: OpenSBI %lu.%lu\n", spec >> 24,
			     spec & 0xffffff, version >> 16, version & 0xffff);
	else
		report_print(
			"# SBI %lu.%lu: implementation %lu, version 0x%lx\n",
			spec >> 24, spec & 0xffffff, id, version);
}

void machine_identify(const struct platform *platform)
{
	const char *model;
	struct fdt fdt;

	fdt_open(&fdt, (const void *)platform->boot_data.low);
	model = fdt_string(&fdt, "", "model");
	report_print("# board: %s\n", *model ? model : "unnamed");
	read_tree(&fdt, platform->boot_cpu);
	identify_cpu(model);
	identify_sbi();
	if (!machine_facts.has_pmu_node)
		report_print("# the device tree has no PMU node (riscv,pmu)\n");
}

size_t machine_other_cpus(const struct platform *platform, uint64_t *ids,
			  size_t room)
{
	size_t count = smaller(tree.hart_count, room);

	(void)platform;
	memcpy(ids, tree.harts, count * sizeof(*ids));
	return count;
}
