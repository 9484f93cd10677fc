#include "lib/judge/crashes.h"

#include "lib/log/log_writer.h"

/* A hang is stopped anywhere in its loop, so all hangs count as one kind. */
void crashes_add(struct crashes *crashes, const struct walk_failure *failure,
		 uint64_t step)
{
	crashes->count++;
	if (failure->cause)
		crashes->last = step;
	else
		crashes->is_retired = true;
	for (size_t i = 0; failure->cause && i < CRASH_KINDS; i++) {
		struct crash_kind *kind = &crashes->kinds[i];

		if (!kind->count)
			*kind = (struct crash_kind){ *failure, 0, step };
		if (kind->failure.cause == failure->cause &&
		    (failure->hung || kind->failure.pc == failure->pc)) {
			kind->count++;
			return;
		}
	}
}

void crashes_put_retired(const struct crashes *crashes)
{
	if (crashes->is_retired)
		log_put_number("retired", crashes->last);
}

void crashes_log(const struct crashes *crashes, const char *walker,
		 uint64_t task)
{
	for (size_t i = 0; i < CRASH_KINDS && crashes->kinds[i].count; i++) {
		const struct crash_kind *kind = &crashes->kinds[i];

		log_begin("walker-crash");
		log_put_word("walker", walker);
		log_put_task(task);
		log_put_text("cause", kind->failure.cause);
		log_put_number("count", kind->count);
		log_put_number("step", kind->step);
		if (kind->failure.pc)
			log_put_address("pc", kind->failure.pc);
		log_end();
	}
}
