/* framewalk trace: each system call and its user stack, in ftrace's form. */

#include "base/phrase.h"
#include "commands/mode.h"
#include "commands/shared_options.h"
#include "commands/trace_calls.h"

/* ftrace right-aligns a task's name in this many columns. */
#define NAME_WIDTH 16

/* Results from -1 to this are errors. */
#define LAST_ERROR (-4095)

struct trace_options {
	struct session_options session;
	bool offsets;
};

static const struct option_spec option_table[] = {
	{ .group = one_walker_group },
	{ "--offsets", NULL, OPTION(flag, trace_options, offsets),
	  .for_report = true,
	  .help = "Print a trace's addresses as file[+offset], not by name" },
	{ .group = task_group },
	{ .group = session_group },
	{ 0 },
};

struct call {
	struct presence present;
	uint64_t step, thread, number, result;
	const char *name, *stop;
	bool claimed;
	struct numbers args, chain;
	/* The host adds these. */
	const struct run *task;
	uint32_t thread_id;
	struct words chain_names;
};

static const struct field call_fields[] = {
	FIELD(call, step),	     FIELD(call, number),
	FIELD(call, name),	     FIELD(call, args),
	ADDRESS_FIELD(call, result), FIELD(call, claimed),
	FIELD(call, stop),	     FIELD(call, chain),
	FIELD(call, thread),	     { 0 },
};

/* The run's `state`. */
struct trace {
	uint64_t seen, lost;
	bool has_totals;
	const char *walker; /* from the totals, or NULL */
	ARRAY(struct call) calls; /* kept only for --json */
};

/* A call's first columns. Its time is the step, as with ftrace's counter clock. */
static void print_prefix(const struct call *call)
{
	const struct run *task = call->task;

	printf("%*s-%-7" PRIu32 " [000] %12" PRIu64 ": ", NAME_WIDTH,
	       phrase_printable(task->program->name), call->thread_id,
	       call->step);
}

static void print_callee(const struct call *call)
{
	if (text_equal(call->name, "unknown"))
		printf("sys_%" PRIu64, call->number);
	else
		printf("sys_%s", call->name);
}

/* A call whose parameters are not known shows all its arguments. */
static void print_entry(const struct call *call)
{
	const char *names = trace_calls_parameters(call->task->isa, call->name);

	print_prefix(call);
	print_callee(call);
	putchar('(');
	for (size_t i = 0; i < call->args.count && (!names || *names); i++) {
		fputs(i ? ", " : "", stdout);
		if (names) {
			int length = (int)strcspn(names, " ");

			printf("%.*s: ", length, names);
			names += length + (names[length] == ' ');
		}
		printf("0x%" PRIx64, call->args.item[i]);
	}
	puts(")");
}

/* ftrace's own form, where an address has no name. */
static void print_offset(const struct run *task, uint64_t address)
{
	struct file_place place = symbols_file_place(task->symbols, address);
	const struct loaded_module *module =
		symbols_module(task->symbols, address);

	if (place.file)
		printf(" => %s[+0x%" PRIx64 "]\n",
		       phrase_printable(module ? module->name :
						 place.file->name),
		       place.offset);
	else
		printf(" =>  <%016" PRIx64 ">\n", address);
}

static void print_stack(const struct call *call)
{
	const struct trace_options *options = (const void *)call->task->options;

	print_prefix(call);
	puts("<user stack trace>");
	for (size_t i = 0; i < call->chain.count; i++) {
		uint64_t address = call->chain.item[i];
		const char *name = call->chain_names.word[i];

		if (options->offsets ||
		    text_equal(name, phrase_address(address)))
			print_offset(call->task, address);
		else
			printf(" => %s%s\n", phrase_printable(name),
			       symbols_in_library(call->task->symbols, address,
						  true));
	}
}

static void print_exit(const struct call *call)
{
	int64_t result = (int64_t)call->result;

	print_prefix(call);
	print_callee(call);
	if (result < 0 && result >= LAST_ERROR)
		printf(" -> %" PRId64 "\n", result);
	else
		printf(" -> 0x%" PRIx64 "\n", call->result);
}

static void start(struct run *run)
{
	session_boot_argument(run, "walkers",
			      session_sole_walker(run->options));
}

static void take_call(struct run *run, const struct log_record *record)
{
	struct trace *trace = run->state;
	struct call call = { .task = session_task(run, record) };

	fields_read(&call, call_fields, record);
	call.thread_id = session_thread_id(run, call.task->number, call.thread);
	/* The task's pc during a system call lies after the instruction. */
	call.chain_names =
		symbols_describe_chain(call.task->symbols, &call.chain, true);
	trace->seen++;
	if (run->options->common.json) {
		*array_add(&trace->calls) = call;
		return;
	}
	message_end_line();
	if (trace->seen == 1)
		printf("# %s\n#%*s-PID      CPU %13s  CALL\n", run->isa->name,
		       NAME_WIDTH - 1, "TASK", "STEP");
	print_entry(&call);
	print_stack(&call);
	if (HAS(&call, result))
		print_exit(&call);
	free(call.args.item);
	free(call.chain.item);
	free(call.chain_names.word);
}

static void take(struct run *run, const struct log_record *record)
{
	struct trace *trace = run->state;
	uint64_t made = log_number(record, "calls");

	if (log_is(record, "syscall"))
		take_call(run, record);
	if (!log_is(record, "trace"))
		return;
	if (log_find(record, "walker"))
		trace->walker = phrase_utf8(log_text(record, "walker"));
	/* A serial line can lose records. */
	trace->lost = made > trace->seen ? made - trace->seen : 0;
	trace->has_totals = true;
}

static void print(const struct run *run)
{
	const struct trace *trace = run->state;

	fputs(phrase_counted(trace->seen, "system call"), stdout);
	/* A captured log may lack the totals. */
	if (trace->walker)
		printf(", %s lost; walker %s\n", phrase_count(trace->lost),
		       trace->walker);
	else
		puts(" seen");
}

static void emit(json_t *json, const struct run *run)
{
	const struct trace *trace = run->state;

	if (run->task) {
		emit_number(json, "calls", trace->seen);
		emit_array(json, "syscalls");
	}
	array_each(call, &trace->calls) {
		json_t *object = emit_element(json, "syscalls");

		if (run->task_count > 1)
			emit_number(object, "task", call->task->number);
		fields_emit(object, call, call_fields);
		emit_words(object, "chain_names", &call->chain_names);
	}
	run_json_start(json, run);
	emit_text(json, "walker", trace->walker);
	if (trace->has_totals)
		emit_number(json, "lost", trace->lost);
	run_json_end(json, run);
}

static int trace(void *options)
{
	static const struct mode mode = {
		.log = { "trace", .summary = "trace", .samples = true,
			 .take = take },
		.state_size = sizeof(struct trace),
		.start = start,
		.print = print,
		.emit = emit,
	};

	session_sole_walker(options);
	return mode_run(options, &mode);
}

const struct command trace_command = {
	.name = "trace",
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Print each system call with its user stack",
	.description =
		"Prints each system call that the task makes, and the call chain that led to it,\n"
		"as ftrace does with its userstacktrace option. The walkers are those of record.",
	.example = "framewalk trace --arch riscv64 --walker linux-2024 demo.c",
	.options = option_table,
	.options_size = sizeof(struct trace_options),
	.run = trace,
	.fits_in_image = true,
	.has_log = true,
};
