#include "walker/host/host_walker.h"

#define DEFAULT_TIMEOUT 10

struct host_crash *host_walker_crash(const struct host_walker *walker,
				     const char *cause)
{
	array_each(crash, &walker->crashes)
		if (text_equal(crash->cause, cause))
			return crash;
	return NULL;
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
		return libdw_walker_open();
	if (text_equal(name, "gdb"))
		return gdb_walker_open(timeout);
	return native_walker_open(name);
}
