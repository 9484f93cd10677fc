/* poll and select. Each looks at all its files whenever any has changed. */
#include "lib/linux/poll.h"
#include "lib/linux/wait.h"

#define SELECT_SETS 3
#define SELECT_WORDS (FILE_MAX_OPEN / 64)

struct pollfd {
	int32_t fd;
	uint16_t events, revents;
};

static int64_t poll(struct task *task, uint64_t address, uint32_t count)
{
	int64_t ready = 0;
	struct pollfd one;

	if (count > FILE_MAX_OPEN)
		return -EINVAL;
	for (; count--; address += sizeof(one)) {
		struct file *file;

		if (!task_read(task, address, &one, sizeof(one)))
			return -EFAULT;
		file = file_of(task, (uint32_t)one.fd);
		one.revents = one.fd < 0 ? 0 : POLLNVAL;
		if (file)
			one.revents = (uint16_t)file_poll(file, one.events);
		if (!task_write(task, address, &one, sizeof(one)))
			return -EFAULT;
		ready += one.revents != 0;
	}
	return ready ?: wait_for(task, WAIT_FOR_FILES, 0);
}

int64_t serve_poll(struct task *task, const uint64_t *argument)
{
	wait_limit_milliseconds(task, argument[2]);
	return poll(task, argument[0], (uint32_t)argument[1]);
}

/* ppoll and pselect6 put the time that is left in place of their time-out. */
static int64_t note_rest(struct task *task, uint64_t address, int64_t result)
{
	uint64_t deadline = task->thread->call.deadline;

	if (result != CALL_WAITS && deadline != THREAD_NEVER)
		wait_write_time(task, address, 1,
				deadline - smaller(deadline, task_clock(task)));
	return result;
}

int64_t serve_ppoll(struct task *task, const uint64_t *argument)
{
	int64_t error = wait_read_limit(task, argument[2], false) ?:
				wait_with_mask(task, argument[3], argument[4]);

	return error ?:
		       note_rest(task, argument[2],
				 poll(task, argument[0],
				      (uint32_t)argument[1]));
}

/* Leaves only the ready descriptors in a set. Returns their number, or an error. */
static int64_t sift(struct task *task, uint64_t *set, uint32_t count,
		    unsigned int wanted)
{
	int64_t ready = 0;

	for (uint32_t fd = 0; fd < SELECT_WORDS * 64; fd++) {
		uint64_t bit = UINT64_C(1) << fd % 64;
		struct file *file = file_of(task, fd);
		bool asked = fd < count && set[fd / 64] & bit;

		if (asked && !file)
			return -EBADF;
		if (asked && file_poll(file, wanted) & wanted)
			ready++;
		else
			set[fd / 64] &= ~bit;
	}
	return ready;
}

static int64_t select(struct task *task, uint32_t count,
		      const uint64_t *address)
{
	static const unsigned int wanted[SELECT_SETS] = {
		POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, 0
	};
	uint64_t sets[SELECT_SETS][SELECT_WORDS] = { 0 };
	size_t size = round_up(smaller(count, FILE_MAX_OPEN), 64) / 8;
	int64_t total = 0, ready;

	for (size_t i = 0; i < SELECT_SETS; i++) {
		if (address[i] && !task_read(task, address[i], sets[i], size))
			return -EFAULT;
		ready = sift(task, sets[i], count, wanted[i]);
		if (ready < 0)
			return ready;
		total += ready;
	}
	total = total ?: wait_for(task, WAIT_FOR_FILES, 0);
	for (size_t i = 0; i < SELECT_SETS && total >= 0; i++)
		if (address[i] && !task_write(task, address[i], sets[i], size))
			return -EFAULT;
	return total;
}

int64_t serve_pselect6(struct task *task, const uint64_t *argument)
{
	uint64_t mask[2] = { 0 }; /* its address and size */
	int64_t error;

	if ((int)argument[0] < 0)
		return -EINVAL;
	if (argument[5] && !task_read(task, argument[5], mask, sizeof(mask)))
		return -EFAULT;
	error = wait_read_limit(task, argument[4], false) ?:
			wait_with_mask(task, mask[0], mask[1]);
	return error ?:
		       note_rest(task, argument[4],
				 select(task, (uint32_t)argument[0],
					argument + 1));
}
