#include "drivers/riscv64/finisher.h"

#include "arch/context.h"

#define SIFIVE_TEST_PASS 0x5555
#define SIFIVE_TEST_FAIL (1 << 16 | 0x3333) /* with status 1 */
#define HTIF_EXIT(status) ((status) << 1 | 1)
#define HTIF_TOHOST 8 /* it follows fromhost */

static volatile uint32_t *sifive_test;
static volatile uint64_t *htif_tohost;

/* The name is compared first, since looking a property up is slow. */
static uint64_t address_if(const struct fdt *fdt, const struct fdt_node *node,
			   const char *name, const char *kind)
{
	uint64_t base = 0, size;

	if (fdt_node_is(node, name) &&
	    fdt_lists(fdt_property(fdt, node, "compatible"), kind))
		fdt_range(fdt, node, 0, &base, &size);
	return base;
}

void finisher_consider(const struct fdt *fdt, const struct fdt_node *node)
{
	uint64_t base;

	if ((base = address_if(fdt, node, "test", "sifive,test0")))
		sifive_test = (void *)base;
	if ((base = address_if(fdt, node, "htif", "ucb,htif0")))
		htif_tohost = (void *)(base + HTIF_TOHOST);
}

static void write_status(void *argument)
{
	bool success = *(bool *)argument;

	if (sifive_test)
		*sifive_test = success ? SIFIVE_TEST_PASS : SIFIVE_TEST_FAIL;
	if (htif_tohost)
		*htif_tohost = HTIF_EXIT(success ? 0 : 1);
}

void finisher_exit(bool success)
{
	struct context guard; /* the SBI may deny S-mode access */

	cpu_set_paging(0);
	context_call(&guard, write_status, &success, NULL);
}

void finisher_fail_early(const void *tree)
{
	struct fdt fdt;

	sifive_test = NULL;
	htif_tohost = NULL;
	if (!fdt_open(&fdt, tree))
		return;
	for (struct fdt_node node = { 0 }; fdt_next_node(&fdt, &node);)
		finisher_consider(&fdt, &node);
	write_status(&(bool){ false });
}
