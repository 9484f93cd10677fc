#include "machine/recording/walked.h"

void walked_add(struct walked *walked, const struct events *events)
{
	walked->count++;
	if (!events->is_judged)
		return;
	walked->positions[events->step.position]++;
	events->snapshot.isa->native->coverage_visit(
		&walked->coverage, events->snapshot.regs.pc, events->step.home);
}

void walked_mend_summary(const struct walked *walked, struct log_record *record,
			 const char *only)
{
	uint64_t steps = log_number(record, "steps"), judged = 0;

	for (enum position each = 0; each < POSITION_COUNT; each++) {
		native_log_put_number(record, position_name(each),
				      walked->positions[each]);
		judged += walked->positions[each];
	}
	native_log_put_number(record, "unjudged", steps - judged);
	if (only || log_find(record, "skipped"))
		native_log_put_number(record, "skipped", steps - walked->count);
	native_log_put(record, "only", only);
}

void walked_mend_end(struct log_record *record, uint64_t steps)
{
	uint64_t task = log_number(record, "task");

	record->count = 0;
	native_log_put_number(record, "task", task);
	native_log_put(record, "result", "stopped");
	native_log_put_number(record, "steps", steps);
}
