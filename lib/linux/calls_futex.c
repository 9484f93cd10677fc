/*
 * Futexes: a thread waits on the address of a word, unless the word has changed,
 * until another wakes that address. No memory is shared, so all are private.
 */
#include "lib/linux/wait.h"

#define FUTEX_WAIT 0
#define FUTEX_WAKE 1
#define FUTEX_REQUEUE 3
#define FUTEX_CMP_REQUEUE 4
#define FUTEX_WAIT_BITSET 9
#define FUTEX_WAKE_BITSET 10
#define FUTEX_CMD_MASK (~0x180u) /* without the flags */

#define ANY_BITS UINT32_MAX

/* The word of a robust mutex. */
#define FUTEX_WAITERS 0x80000000u
#define FUTEX_OWNER_DIED 0x40000000u
#define FUTEX_TID_MASK 0x3fffffffu

/* A list that is longer is taken to be a loop. */
#define ROBUST_LIST_LIMIT 2048

/* The mutexes that a thread holds, each linked by a word at its start. */
struct robust_list_head {
	uint64_t next;
	uint64_t futex_offset;
	uint64_t pending; /* one that it is taking or giving up */
};

static int64_t compare(struct task *task, uint64_t address, uint64_t expected)
{
	uint32_t value;

	if (!task_read(task, address, &value, sizeof(value)))
		return -EFAULT;
	return value == (uint32_t)expected ? 0 : -EAGAIN;
}

static int64_t wait(struct task *task, const uint64_t *argument, uint32_t bits,
		    bool absolute)
{
	struct thread_call *call = &task->thread->call;

	/* It may have been moved to another futex since. */
	if (call->has_waited)
		return call->woken ? 0 : wait_or_restart(task, call->key);
	if (!bits)
		return -EINVAL;
	call->bits = bits;
	return wait_read_limit(task, argument[3], absolute)    ?:
		       compare(task, argument[0], argument[2]) ?:
		       wait_or_restart(task, argument[0]);
}

/* Asked to wake none, Linux wakes one. */
static int64_t wake(struct task *task, uint64_t address, uint32_t bits,
		    int most)
{
	if (!bits)
		return -EINVAL;
	return thread_wake(task, address, bits, most > 1 ? (uint32_t)most : 1);
}

/* Wakes some waiters, and moves others to a second futex. */
static int64_t requeue(struct task *task, const uint64_t *argument)
{
	int to_wake = (int)argument[2], to_move = (int)argument[3];
	uint64_t from = argument[0], to = argument[4];
	int64_t count;

	if (to_wake < 0 || to_move < 0 || to % sizeof(uint32_t))
		return -EINVAL;
	count = thread_wake(task, from, ANY_BITS, (uint32_t)to_wake);
	thread_each(thread, task->thread) {
		if (to_move && thread->state == THREAD_WAITING &&
		    !thread->call.woken && thread->call.key == from) {
			thread->call.key = to;
			to_move--;
			count++;
		}
	}
	return count;
}

int64_t serve_futex(struct task *task, const uint64_t *argument)
{
	uint64_t address = argument[0];
	uint32_t bits = (uint32_t)argument[5];

	if (address % sizeof(uint32_t))
		return -EINVAL;
	switch ((uint32_t)argument[1] & FUTEX_CMD_MASK) {
	case FUTEX_WAIT:
		return wait(task, argument, ANY_BITS, false);
	case FUTEX_WAIT_BITSET:
		return wait(task, argument, bits, true);
	case FUTEX_WAKE:
		return wake(task, address, ANY_BITS, (int)argument[2]);
	case FUTEX_WAKE_BITSET:
		return wake(task, address, bits, (int)argument[2]);
	case FUTEX_REQUEUE:
		return requeue(task, argument);
	case FUTEX_CMP_REQUEUE:
		return compare(task, address, argument[5]) ?:
			       requeue(task, argument);
	default:
		return -ENOSYS;
	}
}

int64_t serve_set_robust_list(struct task *task, const uint64_t *argument)
{
	if (argument[1] != sizeof(struct robust_list_head))
		return -EINVAL;
	task->thread->robust_list = argument[0];
	return 0;
}

/* Stores a word for an exiting thread, and wakes one that waits on it. */
static void post(struct task *task, uint64_t address, uint32_t value)
{
	if (address % sizeof(value) == 0 &&
	    task_write(task, address, &value, sizeof(value)))
		thread_wake(task, address, ANY_BITS, 1);
}

static void abandon_mutex(struct task *task, uint64_t address)
{
	uint32_t value;

	if (task_read(task, address, &value, sizeof(value)) &&
	    (value & FUTEX_TID_MASK) == (uint32_t)task->thread->id)
		post(task, address, (value & FUTEX_WAITERS) | FUTEX_OWNER_DIED);
}

void futex_release_thread(struct task *task)
{
	uint64_t list = task->thread->robust_list;
	struct robust_list_head head;

	if (task_read(task, list, &head, sizeof(head))) {
		uint64_t entry = head.next;

		for (int i = 0; i < ROBUST_LIST_LIMIT && entry != list; i++) {
			abandon_mutex(task, entry + head.futex_offset);
			if (!task_read(task, entry, &entry, sizeof(entry)))
				break;
		}
		if (head.pending)
			abandon_mutex(task, head.pending + head.futex_offset);
	}
	post(task, task->thread->clear_id, 0);
}
