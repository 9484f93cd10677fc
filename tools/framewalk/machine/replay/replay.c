#include "machine/replay/replay.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/phrase.h"

bool replay_has_losses(const struct replay *replay)
{
	return replay->boot.damaged || replay->boot.missing;
}

static void warn_of_losses(const char *name, const struct log_losses *losses)
{
	message("%s: %s and %s%s; the report is from the other %s", name,
		phrase_counted(losses->damaged, "damaged line"),
		phrase_counted(losses->missing, "missing line"),
		losses->left_out ?
			phrase(", with %s that belonged to them",
			       phrase_counted(losses->left_out, "more line")) :
			"",
		phrase_count(losses->used));
}

static struct machine_outcome run(struct machine *machine,
				  const struct machine_job *job)
{
	const struct replay *replay = (struct replay *)machine;
	const struct boot *boot = &replay->boot;
	struct machine_outcome outcome = { .status = STATUS_RUN_FAILED };
	uint64_t left_out;

	if (job->one_of_two)
		fail_input(
			"%s has lost the line that names its ISA; give --arch",
			replay->name);
	facts_check_programs(&replay->facts, job->program, replay->name);
	left_out = mend_deliver(boot, &replay->facts, job);
	outcome.losses = (struct log_losses){ boot->records - left_out,
					      boot->damaged, boot->missing,
					      left_out };
	if (replay_has_losses(replay)) {
		warn_of_losses(replay->name, &outcome.losses);
		outcome.failure = replay->failure_on_loss;
	}
	if (!boot->ended)
		outcome.failure = text_format("%s stops at line %" PRIu64
					      ", before the run's end",
					      replay->name, boot->last_line);
	return outcome;
}

void replay_open(struct replay *replay, const char *path, uint64_t wanted)
{
	bool is_stdin = text_equal(path, "-");
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	const struct boot *boot = &replay->boot;

	if (fd < 0)
		fail_input("%s: %m", path);
	*replay = (struct replay){
		.machine = { run, .gives_log = true },
		.path = is_stdin ? "/dev/stdin" : path,
		.name = is_stdin ? "stdin" : path,
	};
	replay->boot = boots_pick(fd, replay->name, wanted);
	if (boot->boots > 1)
		message("%s holds %" PRIu64 " boots; taking boot %" PRIu64
			" (lines %" PRIu64 " to %" PRIu64 ")%s",
			replay->name, boot->boots, boot->number,
			boot->first_line, boot->last_line,
			wanted ?
				"" :
			boot->number == boot->boots ?
				", the last; --boot N picks another" :
				", the last that reached its end; --boot N picks another");
	if (boot->format > LOG_FORMAT)
		fail_input("%s is in log format %" PRIu64
			   ", which is newer than this release's format %d",
			   replay->name, boot->format, LOG_FORMAT);
	replay->facts = facts_gather(boot);
}
