#include "walker/host/host_walker.h"

#define DEFAULT_TIMEOUT 10
#define MAX_CRASHES 20
#define MAX_HANGS 3

struct host_crash *host_walker_crash(const struct host_walker *walker,
				     const char *cause)
{
	array_each(crash, &walker->crashes)
		if (text_equal(crash->cause, cause))
			return crash;
	return NULL;
}

static void fail_walk(struct walk *walk, const char *cause)
{
	walk->failure = (struct walk_failure){ .cause = cause };
	walk->verdict = VERDICT_CRASHED;
	walk->chain.count = 0;
}

struct host_crash *host_walker_fail(struct host_walker *walker,
				    struct walk *walk, const char *cause,
				    bool hung)
{
	struct host_crash *first;

	fail_walk(walk, cause);
	walker->crash_count++;
	walker->hang_count += hung;
	if (host_walker_crash(walker, cause))
		return NULL;
	first = array_add(&walker->crashes);
	first->cause = cause;
	return first;
}

bool host_walker_is_retired(const struct host_walker *walker, struct walk *walk)
{
	if (walker->crash_count < MAX_CRASHES && walker->hang_count < MAX_HANGS)
		return false;
	fail_walk(walk, NULL);
	return true;
}

struct host_walker *host_walker_open(const struct walker_options *options,
				     const char *name)
{
	double timeout = options->timeout > 0 ? options->timeout :
						DEFAULT_TIMEOUT;
	const char *command = own_walker_command(options, name);

	if (own_walker_is_in_task(options, name))
		fail_input(
			"%s runs inside the task, so it cannot walk a recording",
			name);
	if (command)
		return command_walker_open(command, timeout);
	if (text_equal(name, "libdw"))
		return libdw_walker_open(timeout);
	if (text_equal(name, "gdb"))
		return gdb_walker_open(timeout);
	return native_walker_open(name);
}
