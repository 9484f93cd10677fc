/* The SBI has set the UART up, so we only wait for room and send. */
#include "drivers/riscv64/uart.h"

#include "arch/context.h"
#include "lib/base/bytes.h"

#define NS16550_LSR 5
#define NS16550_LSR_THRE 0x20
#define SIFIVE_TXDATA_FULL 0x80000000

#define MAX_ALIAS 32
#define PROBE_POLLS 1000000

/* Both kinds take a byte in their first register. */
static struct {
	uintptr_t data;
	uintptr_t status;
	bool wide; /* its registers have 32 bits */
	uint32_t mask;
	uint32_t when_ready;
} uart;

/* Copies a part of a path, without any ":115200n8". Returns what follows it. */
static const char *take_part(char part[MAX_ALIAS], const char *path)
{
	size_t size = 0;

	for (; *path && *path != '/' && *path != ':'; path++)
		if (size < MAX_ALIAS - 1)
			part[size++] = *path;
	part[size] = '\0';
	return path;
}

static uint64_t number(const struct fdt *fdt, const struct fdt_node *node,
		       const char *property, uint64_t fallback)
{
	struct fdt_value value = fdt_property(fdt, node, property);

	return value.size == 4 ? bytes_big_endian(value.bytes, 4) : fallback;
}

/* Returns its address, or 0: also if a bus on the way translates addresses. */
static uint64_t find(const struct fdt *fdt, const char *path,
		     struct fdt_node *node)
{
	char part[MAX_ALIAS];
	struct fdt_value reg;
	uint64_t cells = 0;

	if (*path != '/') {
		take_part(part, path);
		path = fdt_string(fdt, "aliases", part);
	}
	if (*path != '/' || !fdt_next_node(fdt, node))
		return 0;
	while (*path == '/') {
		unsigned int depth = node->depth + 1;

		if (fdt_property(fdt, node, "ranges").size)
			return 0;
		cells = number(fdt, node, "#address-cells", 2);
		path = take_part(part, path + 1);
		do
			if (!fdt_next_node(fdt, node) || node->depth < depth)
				return 0;
		while (node->depth > depth || !fdt_node_is(node, part));
	}
	reg = fdt_property(fdt, node, "reg");
	if (!reg.bytes || cells > 2 || reg.size < cells * 4)
		return 0;
	return bytes_big_endian(reg.bytes, cells * 4);
}

static bool is_ready(void)
{
	uint32_t status = uart.wide ? *(volatile uint32_t *)uart.status :
				      *(volatile uint8_t *)uart.status;

	return (status & uart.mask) == uart.when_ready;
}

static void probe(void *answers)
{
	for (int i = 0; i < PROBE_POLLS && !*(bool *)answers; i++)
		*(bool *)answers = is_ready();
}

bool uart_open(const struct fdt *fdt)
{
	struct fdt_node node = { 0 };
	struct fdt_value kinds;
	struct context context;
	bool answers = false;

	uart.data = find(fdt, fdt_string(fdt, "chosen", "stdout-path"), &node);
	if (!uart.data)
		return false;
	kinds = fdt_property(fdt, &node, "compatible");
	if (fdt_lists(kinds, "sifive,uart0")) {
		uart.status = uart.data;
		uart.wide = true;
		uart.mask = SIFIVE_TXDATA_FULL;
	} else if (fdt_lists(kinds, "ns16550a") ||
		   fdt_lists(kinds, "ns16550") ||
		   fdt_lists(kinds, "snps,dw-apb-uart")) {
		uart.data += number(fdt, &node, "reg-offset", 0);
		uart.status =
			uart.data + ((uint64_t)NS16550_LSR
				     << number(fdt, &node, "reg-shift", 0) % 8);
		uart.wide = number(fdt, &node, "reg-io-width", 1) == 4;
		uart.mask = uart.when_ready = NS16550_LSR_THRE;
	} else {
		return false;
	}
	/* The SBI may deny S-mode access to the UART. */
	context_call(&context, probe, &answers, NULL);
	return answers;
}

static void put(char c)
{
	while (!is_ready())
		;
	if (uart.wide)
		*(volatile uint32_t *)uart.data = (uint8_t)c;
	else
		*(volatile uint8_t *)uart.data = (uint8_t)c;
}

void uart_write(const char *text, size_t size)
{
	/* Under paging, the UART's addresses are the task's. */
	uint64_t paging = csr_read(satp);

	cpu_set_paging(0);
	for (; size--; text++) {
		if (*text == '\n')
			put('\r');
		put(*text);
	}
	cpu_set_paging(paging);
}
