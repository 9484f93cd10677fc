/*
 * `verify --registers`. When the truth sees a call, we keep the callee-saved registers
 * that it began with. At each later step of that call, the CFI's rules are worked out
 * on the real registers and memory, and must give those values back.
 *
 * No instruction is decoded here, so this owes nothing to `framewalk check`.
 */
#ifndef VERIFY_SAVED_H
#define VERIFY_SAVED_H

#include "lib/judge/sites.h"
#include "lib/task/task.h"
#include "lib/truth/truth.h"

struct saved;

struct saved *saved_open(struct task *task, const struct truth *truth);

/* Call it at each step that is not skipped. No call may be skipped. */
void saved_follow(struct saved *saved);

void saved_judge(struct saved *saved, struct sites_step step);
void saved_log(const struct saved *saved);

#endif
