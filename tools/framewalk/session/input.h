/*
 * The first task's input travels in the initrd, so it must be known at boot.
 * But most tasks read none, and waiting for a terminal or an idle pipe to end
 * would hang them. So it starts with no input. If it does read, we read our own
 * stdin to its end and boot again. Runs repeat exactly, so the second differs
 * from the first only after that read, and what came before it is skipped.
 */
#pragma once

#include "base/text.h"

/* Both ISAs get the same. */
extern struct task_input {
	struct buffer data;
	bool is_read;
} task_input;

/* Reads stdin to its end. False if `timeout`, unless 0, passes first. */
bool task_input_read(double timeout);
