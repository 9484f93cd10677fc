/* framewalk trace: each system call and its user stack, in ftrace's form. */
#include <inttypes.h>
#include <string.h>

#include "report/report.h"

/* ftrace right-aligns a task's name in this many columns. */
#define NAME_WIDTH 16

/* Results from -1 to this are errors. */
#define LAST_ERROR (-4095)

/* The calls that the supervisor serves. Any other shows all its arguments. */
static const struct signature {
	const char *name;
	const char *parameter[7];
} signatures[] = {
	{ "read", { "fd", "buf", "count" } },
	{ "write", { "fd", "buf", "count" } },
	{ "writev", { "fd", "iov", "iovcnt" } },
	{ "brk", { "addr" } },
	{ "clock_gettime", { "clockid", "tp" } },
	{ "gettimeofday", { "tv", "tz" } },
	{ "exit", { "status" } },
	{ "exit_group", { "status" } },
	{ "getpid", { 0 } },
	{ "gettid", { 0 } },
	{ "kill", { "pid", "sig" } },
	{ "tkill", { "tid", "sig" } },
	{ "tgkill", { "tgid", "tid", "sig" } },
	{ "rt_sigaction", { "sig", "act", "oldact", "sigsetsize" } },
	{ "rt_sigprocmask", { "how", "set", "oldset", "sigsetsize" } },
	{ "rt_sigpending", { "set", "sigsetsize" } },
	{ "rt_sigreturn", { 0 } },
	{ "sigaltstack", { "ss", "old_ss" } },
	{ "framewalk_raise_at", { "sig", "address" } },
	{ "framewalk_raise_after", { "sig", "steps" } },
};

static const struct signature *find_signature(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(signatures); i++)
		if (text_equal(signatures[i].name, name))
			return &signatures[i];
	return NULL;
}

/* A call's first columns. Its time is the step, as with ftrace's counter clock. */
static void print_prefix(const struct run *task, const json_t *call)
{
	size_t length = strlen(task->program->name);

	printf("%*s", length < NAME_WIDTH ? (int)(NAME_WIDTH - length) : 0, "");
	report_name(task->program->name);
	printf("-%-7zu [000] %12" PRIu64 ": ", task->number + 1,
	       result_number(call, "step"));
}

static void print_callee(const json_t *call)
{
	if (text_equal(result_string(call, "name"), "unknown"))
		printf("sys_%" PRIu64, result_number(call, "number"));
	else
		printf("sys_%s", result_string(call, "name"));
}

static void print_entry(const struct run *task, const json_t *call)
{
	const struct signature *signature =
		find_signature(result_string(call, "name"));
	const json_t *arguments = json_object_get(call, "args");

	print_prefix(task, call);
	print_callee(call);
	putchar('(');
	for (size_t i = 0; i < json_array_size(arguments); i++) {
		if (signature && !signature->parameter[i])
			break;
		fputs(i ? ", " : "", stdout);
		if (signature)
			printf("%s: ", signature->parameter[i]);
		fputs(json_string_value(json_array_get(arguments, i)), stdout);
	}
	puts(")");
}

/* ftrace's own form, where an address has no name. */
static void print_offset(const struct run *task, uint64_t address)
{
	struct file_place place = symbols_file_place(task->symbols, address);

	if (!place.file) {
		printf(" <%016" PRIx64 ">", address);
		return;
	}
	report_name(place.file == task->program ? place.file->name : "[vdso]");
	printf("[+0x%" PRIx64 "]", place.offset);
}

static void print_stack(const struct run *task, const json_t *call)
{
	const json_t *chain = json_object_get(call, "chain");
	const json_t *names = json_object_get(call, "chain_names");

	print_prefix(task, call);
	puts("<user stack trace>");
	for (size_t i = 0; i < json_array_size(chain); i++) {
		json_t *entry = json_array_get(chain, i);
		json_t *name = json_array_get(names, i);

		fputs(" => ", stdout);
		if (task->options->offsets || json_equal(entry, name))
			print_offset(task, result_to_address(entry));
		else
			report_name(json_string_value(name));
		putchar('\n');
	}
}

static void print_exit(const struct run *task, const json_t *call)
{
	int64_t result =
		(int64_t)result_to_address(json_object_get(call, "result"));

	print_prefix(task, call);
	print_callee(call);
	if (result < 0 && result >= LAST_ERROR)
		printf(" -> %" PRId64 "\n", result);
	else
		printf(" -> %s\n", result_string(call, "result"));
}

static void start(struct run *run)
{
	session_boot_walker(run);
	result_set_number(run->json, "calls", 0);
	if (run->options->json)
		result_array(run->json, "syscalls");
}

static void take_call(struct run *run, const struct log_record *record)
{
	const struct run *task = session_task(run, record);
	uint64_t earlier = result_number(run->json, "calls");
	json_t *call = json_object();

	result_set_number(run->json, "calls", earlier + 1);
	if (run->task_count > 1)
		result_set_number(call, "task", task->number);
	result_copy(call, record,
		    "step number name$ args[ result@ claimed? stop$ chain[");
	annotate_chain_after(call, "chain", task->symbols);
	if (run->options->json) {
		json_array_append_new(result_array(run->json, "syscalls"),
				      call);
		return;
	}
	message_end_line();
	if (!earlier)
		printf("# %s\n#%*s-PID      CPU %13s  CALL\n",
		       run->program->isa->name, NAME_WIDTH - 1, "TASK", "STEP");
	print_entry(task, call);
	print_stack(task, call);
	if (json_object_get(call, "result"))
		print_exit(task, call);
	json_decref(call);
}

static void take_totals(struct run *run, const struct log_record *record)
{
	uint64_t made = log_number(record, "calls");
	uint64_t seen = result_number(run->json, "calls");

	result_copy(run->json, record, "walker$");
	/* A serial line can lose records. */
	result_set_number(run->json, "lost", made > seen ? made - seen : 0);
}

static void take(struct run *run, const struct log_record *record)
{
	if (log_is(record, "syscall"))
		take_call(run, record);
	else if (log_is(record, "trace"))
		take_totals(run, record);
}

static void print(const struct run *run)
{
	uint64_t calls = result_number(run->json, "calls");
	const char *walker = result_string(run->json, "walker");

	printf("%s system call%s", report_count(calls).text,
	       calls == 1 ? "" : "s");
	/* A captured log may lack the totals. */
	if (*walker)
		printf(", %s lost; walker %s\n",
		       report_count(result_number(run->json, "lost")).text,
		       walker);
	else
		puts(" seen");
}

static int trace(const struct options *options)
{
	static const struct mode mode = {
		.name = "trace",
		.summary = "trace",
		.start = start,
		.take = take,
		.print = print,
	};

	session_one_walker(options);
	return session_run(options, &mode);
}

const struct command trace_command = {
	.name = "trace",
	.bit = COMMAND_TRACE,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Print each system call with its user stack",
	.description =
		"Prints each system call that the task makes, and the call chain that led to it,\n"
		"as ftrace does with its userstacktrace option. The walkers are those of record.",
	.example = "framewalk trace --arch riscv64 --walker linux-2024 demo.c",
	.run = trace,
};
