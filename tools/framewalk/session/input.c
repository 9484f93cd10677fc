#include "session/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"

struct task_input task_input;

bool task_input_read(double timeout)
{
	struct pollfd source = { .fd = STDIN_FILENO, .events = POLLIN };

	double started = process_clock();
	ssize_t size = 1;

	if (isatty(STDIN_FILENO))
		message("the task reads its input: type it, and end with Ctrl-D");
	while (size != 0) {
		if (timeout > 0 && process_clock() - started > timeout)
			return false;
		if (poll(&source, 1, 100) <= 0)
			continue;
		size = buffer_read(&task_input.data, STDIN_FILENO);
		if (size < 0 && errno != EAGAIN)
			fail_input("cannot read stdin: %m");
		if (task_input.data.size > FILE_LIMIT)
			fail_input("the task's input is larger than %d MB",
				   FILE_LIMIT_MB);
	}
	task_input.is_read = true;
	return true;
}
