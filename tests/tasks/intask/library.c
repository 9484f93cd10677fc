/* For --preload: an unwinder that the program knows nothing of. */
#include <unwind.h>

struct list {
	void **next, **end;
};

static _Unwind_Reason_Code add(struct _Unwind_Context *context, void *argument)
{
	struct list *list = argument;
	void *pc = (void *)_Unwind_GetIP(context);

	if (!pc || list->next == list->end)
		return _URC_END_OF_STACK;
	*list->next++ = pc;
	return _URC_NO_REASON;
}

int preloaded(void **buffer, int size);

/* Its list starts with its own frame. */
int preloaded(void **buffer, int size)
{
	struct list list = { buffer, buffer + size };

	_Unwind_Backtrace(add, &list);
	return (int)(list.next - buffer);
}
