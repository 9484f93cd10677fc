/* From the entry point to the end record: load the task, and run one mode. */
#include "boot/modes.h"
#include "drivers/platform.h"
#include "lib/base/bytes.h"
#include "lib/base/layout.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/crash/crash.h"
#include "lib/intask/intask.h"
#include "lib/log/log_writer.h"
#include "lib/harness/walker.h"
#include "lib/task/host.h"

/* entry.S jumps here, with a stack and a zeroed .bss. */
_Noreturn void boot_main(uint64_t boot_cpu, uintptr_t boot_word);

static struct platform platform;
static struct options options;
static struct source source;

static const char *stepper;
BOOT_KEY(ask_key, "ask", .number = &host_filler, 0, UINT32_MAX);
BOOT_KEY(stepper_key, "stepper", .text = &stepper);

/* An image has its command and tasks within it, and ignores the loader's. */
static void prefer_builtin(void)
{
	if (!builtin_arguments[0])
		return;
	platform.arguments = builtin_arguments;
	platform.initrd =
		(struct platform_range){ (uintptr_t)builtin_initrd,
					 (uintptr_t)builtin_initrd_end };
}

/* `mode` is NULL unless the boot arguments are good. */
static void begin_log(const struct mode *mode)
{
	log_begin("log");
	log_put_number("format", LOG_FORMAT);
	log_put_word("arch", CPU_NAME);
	if (mode)
		log_put_word("mode", mode->name);
	log_put_text("arguments", platform.arguments);
	log_end();
	log_flush();
}

/* Finds the mode, and begins its log if it has one. */
static const struct mode *read_arguments(uintptr_t boot_word)
{
	const char *broken = platform_describe(&platform, boot_word);
	const struct mode *mode;
	const char *refused;

	prefer_builtin();
	refused = options_parse(&options, platform.arguments);
	mode = modes_find(options.mode);
	if (mode && mode->run_bare)
		report_plainly(platform_write);
	else
		begin_log(broken || refused ? NULL : mode);

	if (broken)
		report_fatal(REPORT_PLATFORM, "%s", broken);
	if (refused)
		report_fatal(REPORT_USAGE, "the boot argument %s %s",
			     options.culprit, refused);
	if (!mode)
		report_fatal(REPORT_USAGE, "there is no mode named %s",
			     options.mode);
	for (size_t i = 0; i < options.walker_count; i++)
		if (!intask_is_known(options.walkers[i]))
			walker_find(options.walkers[i]);
	return mode;
}

/*
 * QEMU 10 puts the initrd in the middle of RAM, where it would cost us half. One
 * outside our RAM, as in another bank, would be out of reach once paging is on.
 */
static void move_initrd_aside(void)
{
	struct platform_range *initrd = &platform.initrd,
			      spare = platform.spare;
	struct platform_range rest = platform_avoid(spare, *initrd);
	uint64_t size = initrd->high - initrd->low;
	uint64_t low = round_down(spare.high - size, MMU_PAGE);
	bool outside = initrd->low < platform.ram.low ||
		       initrd->high > platform.ram.high;
	bool splits = rest.high - rest.low < (spare.high - spare.low) / 3 * 2 &&
		      initrd->high <= spare.high && low >= initrd->high;

	if (initrd->high <= initrd->low || !(outside || splits))
		return;
	if (size + MMU_PAGE > spare.high - spare.low)
		report_fatal(
			REPORT_PLATFORM,
			"the initrd does not fit in the firmware's bank of RAM");
	memmove((void *)low, (const void *)initrd->low, size);
	*initrd = (struct platform_range){ low, low + size };
}

static void find_memory(void)
{
	struct platform_range range;

	move_initrd_aside();
	range = platform_avoid(platform.spare, platform.initrd);
	pool_init((void *)range.low, range.high - range.low);
	mmu_init(platform.ram.low, platform.ram.high);
}

static struct task *load_tasks(void)
{
	if (platform.initrd.high <= platform.initrd.low)
		report_fatal(REPORT_INPUT,
			     "there is no task: pass one as the initrd");
	return task_load_all((const void *)platform.initrd.low,
			     platform.initrd.high - platform.initrd.low,
			     &source, options.max_steps);
}

static _Noreturn void finish(struct task *first)
{
	task_each(task, first)
		if (task->state == TASK_FAULTED)
			walker_log_fault(task, options.max_stack);
	report_finish(task_log_end(first));
}

static void supervise(void *boot_word)
{
	const struct mode *mode = read_arguments((uintptr_t)boot_word);
	struct source_request request = {
		.name = options.source,
		.event = options.event,
		.stepper = stepper,
		.may_step = mode->always_steps || options.stepping,
		.prefer_pmu = mode->prefer_pmu,
		.need_exact = mode->always_steps || options.stepping ||
			      options.skid_count,
	};
	struct task *first;

	find_memory();
	if (mode->run_bare)
		report_stop(mode->run_bare(&platform, &options));
	first = load_tasks();
	source_choose(&source, &request);
	mode->run(first, &options);
	finish(first);
}

void boot_main(uint64_t boot_cpu, uintptr_t boot_word)
{
	struct context context;

	platform = (struct platform){ .arguments = "", .boot_cpu = boot_cpu };
	platform_open_console();
	log_open(platform_write);
	report_init(platform_power_off);

	/* This comes back only if the supervisor itself faults. */
	context_call(
		&context, supervise, (void *)boot_word,
		(void *)((uintptr_t)firmware_stack_end - CRASH_STACK_SIZE));
	crash_report(&context, (uintptr_t)firmware_stack,
		     (uintptr_t)firmware_stack_end);
}
