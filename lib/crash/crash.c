#include "lib/crash/crash.h"

#include "lib/base/bytes.h"
#include "lib/base/layout.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

#define MAX_ENTRIES 64

struct crash {
	struct fwalk_regs regs;
	struct fwalk_target target;
	uint64_t entries[MAX_ENTRIES];
	struct fwalk_chain chain;
	enum fwalk_stop stop;
};

static bool in_firmware(uint64_t pc)
{
	return pc >= (uintptr_t)firmware_text &&
	       pc < (uintptr_t)firmware_text_end;
}

static void build_table(void *table)
{
	struct fwalk_arena arena = { .base = pool_next(), .size = pool_left() };
	struct fwalk_program program = layout_program();
	const struct fwalk_table *built;

	if (!fwalk_table_build(&built, &program, FWALK_CODE_AND_CFI, &arena))
		*(const struct fwalk_table **)table = built;
}

static void walk(void *argument)
{
	struct crash *crash = argument;
	fwalk_walker *walker = crash->target.table ? fwalk_exact : fwalk_frame;

	crash->stop = walker(&crash->target, &crash->regs, &crash->chain);
}

/* Anything may be broken by now, so each stage is allowed to fault as well. */
static size_t find_chain(struct crash *crash, const struct fwalk_regs *regs)
{
	/* After a call through a bad pointer, the link register is still good. */
	size_t outside_code = !in_firmware(regs->pc);
	struct context attempt;

	crash->regs = *regs;
	if (outside_code)
		crash->regs.pc = regs->reg[CPU_LINK];
	crash->entries[0] = regs->pc;
	crash->chain = (struct fwalk_chain){ crash->entries + outside_code,
					     MAX_ENTRIES - outside_code, 0 };
	crash->stop = FWALK_STOP_UNREADABLE;
	context_call(&attempt, build_table, &crash->target.table, NULL);
	context_call(&attempt, walk, crash, NULL);
	return crash->chain.count ? outside_code + crash->chain.count : 1;
}

static void print_list(const char *name, const uint64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		report_print("# %s %lu: 0x%lx\n", name, i, values[i]);
}

void crash_report(struct context *context, uintptr_t low, uintptr_t high)
{
	static struct crash crash;
	struct context_fault fault = context_take_fault(context);
	const struct fwalk_regs *regs = &context->regs;
	size_t count;

	crash.target.memory = (struct fwalk_memory){ .low = low,
						     .high = high,
						     .window = (void *)low };
	count = find_chain(&crash, regs);
	if (report_is_plain()) {
		print_list("register", regs->reg, CPU_GENERAL_REGISTERS);
		print_list("chain entry", crash.entries, count);
		if (fault.has_address)
			report_print("# address: 0x%lx\n", fault.address);
		report_fatal(REPORT_INTERNAL,
			     "the supervisor faulted at 0x%lx: %s", regs->pc,
			     fault.name);
	}
	report_error(REPORT_INTERNAL, "the supervisor faulted: %s", fault.name);
	log_put_address("pc", regs->pc);
	if (fault.has_address)
		log_put_address("address", fault.address);
	log_put_list("registers", regs->reg, CPU_GENERAL_REGISTERS);
	log_put_list("chain", crash.entries, count);
	log_put_word("stop", fwalk_stop_name(crash.stop));
	log_put_address("base", (uintptr_t)firmware_text);
	report_abandon();
}
