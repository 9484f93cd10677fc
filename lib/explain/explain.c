#include "lib/explain/explain.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/explain/approach.h"
#include "lib/explain/probe.h"
#include "lib/log/log_writer.h"
#include "lib/harness/guarded.h"
#include "lib/judge/coverage.h"

#define WORDS_PER_RECORD 256

/* A list that the host has been sent. The next one mostly ends the same. */
struct sent {
	uint64_t *value;
	size_t count;
};

struct probed_walker {
	struct guarded guarded;
	fwalk_walker *function;
	struct sent chain;
	struct sent reads;
	struct sent listed;
};

struct explainer {
	struct coverage entries; /* of functions, before the range */
	struct module_steps modules;
	const struct explain_config *config;
	struct stepper stepper;
	struct position_tracker *positions;
	struct tracker tracker;
	struct guard guard;
	struct probed_walker *walkers;
	struct probe_reads reads;
	uint64_t visits;

	struct fwalk_regs sent_regs;
	struct sent sent_frames;
	uint64_t *frames;
	uint64_t words[WORDS_PER_RECORD * EXPLAIN_WORD_FIELDS];
	size_t word_count;
};

static struct sent new_sent(size_t capacity)
{
	return (struct sent){ pool_take(capacity * sizeof(uint64_t)), 0 };
}

/* Logs how many numbers of the last list's end to keep, and what goes before. */
static void put_changed(const char *key, const char *keep_key,
			struct sent *sent, const uint64_t *values, size_t count)
{
	size_t keep = 0;

	while (keep < smaller(count, sent->count) &&
	       values[count - 1 - keep] == sent->value[sent->count - 1 - keep])
		keep++;
	log_put_list(key, values, count - keep);
	log_put_number(keep_key, keep);
	memcpy(sent->value, values, count * sizeof(*values));
	sent->count = count;
}

static void put_registers(struct explainer *explainer)
{
	const struct fwalk_regs *regs = &explainer->stepper.task->context.regs;
	uint64_t pairs[2 * FWALK_REGISTERS];
	size_t count = 0;

	for (size_t i = 0; i < FWALK_REGISTERS; i++) {
		if (regs->reg[i] == explainer->sent_regs.reg[i])
			continue;
		pairs[count++] = i;
		pairs[count++] = regs->reg[i];
	}
	log_put_address("pc", regs->pc);
	log_put_list("registers", pairs, count);
	explainer->sent_regs = *regs;
}

static void describe_frame(struct explainer *explainer, size_t entry,
			   uint64_t *field)
{
	const struct stepper *stepper = &explainer->stepper;
	struct shadow_frame frame =
		shadow_frame(&stepper->truth->shadow, entry);
	const struct tracker_call *call =
		tracker_call_of(&explainer->tracker, entry);

	field[EXPLAIN_FRAME_PC] = stepper->truth->chain.entry[entry];
	field[EXPLAIN_FRAME_KIND] = frame.signal    ? EXPLAIN_SIGNAL :
				    frame.millicode ? EXPLAIN_MILLICODE :
						      EXPLAIN_CALL;
	field[EXPLAIN_FRAME_ENTRY_SP] = frame.sp;
	field[EXPLAIN_FRAME_OWNER] = call ? call->owner : 0;
	field[EXPLAIN_FRAME_LOWEST_SP] = call ? call->lowest_sp : frame.sp;
	field[EXPLAIN_FRAME_FP] = call ? call->fp : 0;
}

/* During a context switch, no chain is the true one. */
static size_t frames_shown(const struct explainer *explainer)
{
	const struct stepper *stepper = &explainer->stepper;

	return stepper->truth->judged ? smaller(stepper->truth->chain.count,
						explainer->config->max_stack) :
					0;
}

static void log_state(struct explainer *explainer, enum position position,
		      bool is_focus)
{
	const struct stepper *stepper = &explainer->stepper;
	size_t count = frames_shown(explainer);

	for (size_t i = 0; i < count; i++)
		describe_frame(explainer, i,
			       &explainer->frames[i * EXPLAIN_FRAME_FIELDS]);
	log_begin("state");
	log_put_number("n", stepper->step);
	log_put_thread(stepper->task->thread->id);
	if (is_focus)
		log_put_number("focus", 1);
	if (stepper->truth->judged)
		log_put_word("position", position_name(position));
	log_put_number("depth", stepper->truth->judged ?
					stepper->truth->chain.count :
					0);
	put_registers(explainer);
	put_changed("frames", "frames_kept", &explainer->sent_frames,
		    explainer->frames, count * EXPLAIN_FRAME_FIELDS);
	log_end();
}

static void flush_words(struct explainer *explainer)
{
	if (!explainer->word_count)
		return;
	log_begin("words");
	log_put_list("words", explainer->words,
		     explainer->word_count * EXPLAIN_WORD_FIELDS);
	log_end();
	explainer->word_count = 0;
}

static void log_word(void *context, uint64_t address, struct ledger_note *note)
{
	struct explainer *explainer = context;
	uint64_t *field =
		&explainer->words[explainer->word_count * EXPLAIN_WORD_FIELDS];

	if (!note || !note->unlogged)
		return;
	note->unlogged = false;
	field[EXPLAIN_WORD_ADDRESS] = round_down(address, LEDGER_WORD);
	field[EXPLAIN_WORD_VALUE] = note->value;
	field[EXPLAIN_WORD_OWNER] = note->owner;
	field[EXPLAIN_WORD_WRITER] = note->writer;
	field[EXPLAIN_WORD_FLAGS] = note->flags;
	if (++explainer->word_count == WORDS_PER_RECORD)
		flush_words(explainer);
}

static void put_outcome(const struct guarded *one,
			const struct truth_chain *truth)
{
	const struct walk *walk = &one->walk;

	if (walk->verdict == VERDICT_CRASHED) {
		log_put_word("verdict", verdict_name(VERDICT_CRASHED));
		log_put_text("cause", one->walk.failure.cause ?:
					      "it has hung too often");
		return;
	}
	log_put_word("verdict", verdict_name(verdict_of(&walk->chain, truth)));
	log_put_word("stop", fwalk_stop_name(walk->stop));
}

static void log_trail(struct explainer *explainer, struct probed_walker *probed)
{
	struct guarded *one = &probed->guarded;
	struct probe_reads *reads = &explainer->reads;
	size_t count;

	walker_update(&one->walker, explainer->stepper.task);
	probe_listen(probed->function, reads);
	guarded_walk(one, 1, &explainer->guard,
		     &explainer->stepper.task->context.regs);
	count = smaller(reads->count, EXPLAIN_MAX_READS);

	log_begin("trail");
	log_put_word("walker", one->walker.name);
	put_outcome(one, &explainer->stepper.truth->chain);
	put_changed("chain", "chain_kept", &probed->chain,
		    one->walk.chain.entry, one->walk.chain.count);
	put_changed("reads", "reads_kept", &probed->reads, reads->field,
		    count * EXPLAIN_READ_FIELDS);
	put_changed("listed", "listed_kept", &probed->listed, reads->listed,
		    count);
	if (reads->count > count)
		log_put_number("omitted", reads->count - count);
	log_end();

	/* It may have strayed to words that are not drawn. */
	for (size_t i = 0; i < count; i++) {
		uint64_t where = reads->field[i * EXPLAIN_READ_FIELDS];

		log_word(explainer, where,
			 ledger_find(&explainer->tracker.ledger, where));
	}
}

static void log_step(struct explainer *explainer, enum position position,
		     bool is_focus)
{
	log_state(explainer, position, is_focus);
	tracker_survey(&explainer->tracker, frames_shown(explainer), log_word,
		       explainer);
	for (size_t i = 0; explainer->stepper.truth->judged &&
			   i < explainer->config->walker_count;
	     i++)
		log_trail(explainer, &explainer->walkers[i]);
	flush_words(explainer);
	if (is_focus && explainer->config->dump)
		explain_dump(explainer->stepper.task);
}

static struct explainer *new_explainer(struct task *task,
				       const struct explain_config *config)
{
	struct explainer *explainer = pool_take_zeroed(sizeof(*explainer));
	size_t frame_fields = config->max_stack * EXPLAIN_FRAME_FIELDS;

	explainer->config = config;
	explainer->frames = pool_take(frame_fields * sizeof(uint64_t));
	explainer->sent_frames = new_sent(frame_fields);
	explainer->walkers = pool_take_zeroed(config->walker_count *
					      sizeof(struct probed_walker));
	for (size_t i = 0; i < config->walker_count; i++) {
		struct probed_walker *probed = &explainer->walkers[i];

		guarded_open(&probed->guarded, config->walkers[i], task,
			     config->max_stack);
		probed->function = probe_attach(&probed->guarded.walker);
		probed->chain = new_sent(config->max_stack);
		probed->reads = new_sent(COUNT_OF(explainer->reads.field));
		probed->listed = new_sent(EXPLAIN_MAX_READS);
	}
	stepper_init(&explainer->stepper, task);
	explainer->positions = position_open(explainer->stepper.truth);
	tracker_init(&explainer->tracker, &explainer->stepper);
	guard_init(&explainer->guard, task->source,
		   guarded_patience(config->max_stack));
	return explainer;
}

void explain_run(struct task *task, const struct explain_config *config)
{
	struct explainer *explainer = new_explainer(task, config);
	struct stepper *stepper = &explainer->stepper;
	bool seeking = config->place_count || config->step != EXPLAIN_NEVER;
	uint64_t last_steps = EXPLAIN_NEVER, thread_end = 0;
	bool waiting = config->span && config->start;
	uint64_t from = config->from, to = config->to;
	struct approach approach = { config, &explainer->tracker,
				     &explainer->modules, NULL };

	approach_start(&approach, stepper, explainer->positions);
	while (stepper_next(stepper)) {
		enum position position = position_next(explainer->positions);
		uint64_t step = stepper->step, pc = task->context.regs.pc;
		bool counts = !config->thread ||
			      config->thread == (uint64_t)task->thread->id;
		bool is_focus = counts && seeking && step >= config->step;

		tracker_follow(&explainer->tracker);
		/* The halves of a double step are one visit. */
		if (counts && task->steps != last_steps &&
		    approach_is_place(config, &task->view, pc))
			is_focus = ++explainer->visits == config->hit;
		last_steps = task->steps;
		thread_end = counts ? step + 1 : thread_end;
		module_steps_add(&explainer->modules, &task->view, pc, 1);

		if (waiting ? is_focus || approach_is_at(&task->view, pc,
							 config->start,
							 config->start_key) :
			      is_focus && config->span && step >= to) {
			waiting = false;
			from = step;
			to = step + config->span;
		}
		if ((step < from || step > to) && from != EXPLAIN_NEVER &&
		    landmarks_is_function(stepper->truth->shadow.landmarks, pc))
			coverage_visit(&explainer->entries, pc, 0);
		if (is_focus || (step >= from && step <= to))
			log_step(explainer, position, is_focus);
		seeking &= !is_focus;
		if (!seeking && !waiting && task->state == TASK_RUNNING &&
		    (from == EXPLAIN_NEVER || step >= to)) {
			task->state = TASK_AT_LIMIT;
			break;
		}
		approach_go_on(&approach,
			       smaller(seeking ? config->step : EXPLAIN_NEVER,
				       step <= to ? from : EXPLAIN_NEVER));
	}

	coverage_log(&explainer->entries, task->number);
	module_steps_log(&explainer->modules, task->number);
	log_begin("explain");
	log_put_number("steps", stepper->count);
	log_put_number("visits", explainer->visits);
	if (config->thread)
		log_put_number("thread_end", thread_end);
	if (config->span) {
		log_put_number("from", from);
		log_put_number("span", config->span);
	}
	log_end();
}
