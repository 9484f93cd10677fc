/* Boots the benchmark twice: to let it time the walkers, and to sample it. */

#include "base/phrase.h"

#include "commands/bench/bench.h"
#include "descent.h"

/* The task is spinning well before the first sample, and until the last. */
#define PERIOD 50000
#define SAMPLES 200

const char *const bench_walkers[BENCH_WALKERS] = { "floor",   "frame",
						   "exact",   "exact_cold",
						   "modules", "modules_cold",
						   "libgcc",  "sframe" };

struct measurement {
	const struct machine_options *options;
	const struct isa *isa;
	struct buffer image;
	struct buffer output; /* of the boot in progress */
	struct bench_figures figures;
	uint64_t samples; /* whose chains were checked */
};

static _Noreturn void fail(const struct measurement *measurement,
			   enum status status, const char *problem)
{
	message_fail(status, "%s: %s", measurement->isa->name, problem);
}

/* Reads the task's line "NAME NUMBER...", which has `count` numbers. */
static void read_line(const struct measurement *measurement, const char *name,
		      uint64_t *numbers, size_t count)
{
	char *start = text_format("\n%s ", name);
	char *next = strstr(measurement->output.bytes, start);

	if (next)
		next += strlen(start);
	for (size_t i = 0; next && i < count; i++)
		numbers[i] = strtoull(next, &next, 10);
	if (!next || *next != '\n')
		fail(measurement, STATUS_RUN_FAILED,
		     text_format("the benchmark did not report %s", name));
	free(start);
}

static void check_sample(struct measurement *measurement,
			 const struct log_record *record)
{
	uint64_t chain[DESCENT_SHALLOW], callers[DESCENT_SHALLOW - 1];

	read_line(measurement, "callers", callers, COUNT_OF(callers));
	if (log_list(record, "chain", chain, COUNT_OF(chain)) !=
		    COUNT_OF(chain) ||
	    memcmp(chain + 1, callers, sizeof(callers)) != 0)
		fail(measurement, STATUS_CHECK_FAILED,
		     "a sample's chain is wrong");
	measurement->samples++;
}

static bool take(void *context, const struct log_record *record)
{
	struct measurement *measurement = context;
	const char *data = log_text(record, "data");

	if (log_is(record, "output") && log_number(record, "fd") == 1)
		buffer_add(&measurement->output, data, strlen(data));
	else if (log_is(record, "output"))
		message_relay(data, strlen(data));
	else if (log_is(record, "sample"))
		check_sample(measurement, record);
	else if (log_is(record, "record"))
		measurement->figures.per_sample =
			log_number(record, "per_sample");
	else if (log_is(record, "source"))
		measurement->figures.source =
			phrase_utf8(log_text(record, "name"));
	else if (log_is(record, "error"))
		fail(measurement, STATUS_RUN_FAILED, log_text(record, "text"));
	else if (log_is(record, "fault"))
		fail(measurement, STATUS_RUN_FAILED,
		     text_format("the benchmark faulted at %s: %s",
				 log_text(record, "pc"),
				 log_text(record, "cause")));
	else if (log_is(record, "end") && log_number(record, "status"))
		fail(measurement, STATUS_CHECK_FAILED,
		     "the benchmark failed a check");
	return true;
}

static void boot(struct measurement *measurement, const char *action,
		 const char *boot_arguments)
{
	const struct buffer *image = &measurement->image;
	struct buffer arguments = { 0 };
	struct machine_outcome outcome;
	struct machine_job job = {
		.options = measurement->options,
		.isa = measurement->isa,
		.bundle.elf = { image->bytes, image->size },
		.bundle.input = { image->bytes, image->size },
		.take = take,
		.context = measurement,
	};

	buffer_add(&arguments, "bench", sizeof("bench"));
	buffer_add(&arguments, action, strlen(action) + 1);
	job.bundle.arguments =
		(struct bundle_part){ arguments.bytes, arguments.size };
	words_split(&job.boot_arguments, boot_arguments);

	/* So that the first line follows a newline too. */
	measurement->output.size = 0;
	buffer_add(&measurement->output, "\n", 1);

	outcome = machine_run(&job);
	if (outcome.timed_out)
		fail(measurement, STATUS_RUN_FAILED, "timed out");
	if (outcome.failure)
		fail(measurement, outcome.status, outcome.failure);
	free(arguments.bytes);
}

static void time_walkers(struct measurement *measurement)
{
	struct bench_figures *figures = &measurement->figures;

	boot(measurement, "walk", "mode=run");
	for (size_t i = 0; i < BENCH_WALKERS; i++) {
		uint64_t cost[2] = { 0 };

		if (!isa_has_walker(measurement->isa, bench_walkers[i]))
			continue;
		read_line(measurement, bench_walkers[i], cost, 2);
		figures->per_walk[i] = cost[0];
		figures->per_frame[i] = ((double)cost[1] - (double)cost[0]) /
					(DESCENT_DEEP - DESCENT_SHALLOW);
	}
	read_line(measurement, "functions", &figures->functions, 1);
	read_line(measurement, "code_bytes", &figures->code_bytes, 1);
	read_line(measurement, "eh_frame_bytes", &figures->eh_frame_bytes, 1);
	if (isa_has_walker(measurement->isa, "sframe"))
		read_line(measurement, "sframe_bytes", &figures->sframe_bytes,
			  1);
	read_line(measurement, "table_bytes", &figures->table_bytes, 1);
	read_line(measurement, "table_instructions",
		  &figures->table_instructions, 1);
}

static void time_samples(struct measurement *measurement)
{
	boot(measurement, "spin",
	     text_format("mode=record event=timer period=%d max-steps=%d",
			 PERIOD, PERIOD * SAMPLES + 1));
	if (measurement->samples != SAMPLES || !measurement->figures.per_sample)
		fail(measurement, STATUS_RUN_FAILED,
		     "the timer does not count instructions exactly");
}

struct bench_figures bench_measure(const struct machine_options *options,
				   const struct isa *isa, const char *size)
{
	char *path = text_format("bench/%s.elf", size);
	struct measurement measurement = {
		.options = options,
		.isa = isa,
		.image = file_read(isa_built_file(isa, path)),
	};

	message_progress("%s: measuring the %s program", isa->name, size);
	time_walkers(&measurement);
	time_samples(&measurement);
	message_clear_progress();
	free(measurement.image.bytes);
	free(measurement.output.bytes);
	return measurement.figures;
}
