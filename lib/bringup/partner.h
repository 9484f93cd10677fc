/*
 * A second CPU, for the checks that need two. It naps until it is given a job. The
 * CPU that runs the check waits meanwhile, so a job may give the verdict.
 */
#ifndef PARTNER_H
#define PARTNER_H

#include "lib/bringup/nap.h"

extern struct partner {
	uint64_t own_id; /* of the CPU that runs the checks */
	uint64_t id; /* the same, if there is no other */
	struct nap nap;
} partner;

/* Names the two CPUs. The partner must be stopped, or about to stop. */
void partner_choose(uint64_t own_id, uint64_t id);

/*
 * These bring the partner into that state. They skip the check if there is no
 * partner, and fail it if the partner does not follow.
 */
bool partner_start(void);
bool partner_stop(void);

/* Stops it if it runs, whatever state a check has left it in. */
void partner_dismiss(void);

/* Gives it a job. The job's trap, or a lack of any answer, fails the check. */
void partner_post(void (*job)(void *), void *argument);
bool partner_is_done(void);
bool partner_wait(void);

/* A job that only shows that the partner is awake. */
void partner_do_nothing(void *unused);

/* Fails the check for want of an answer. Later ones are skipped. */
bool partner_lose(const char *expected);

/* Posts, and waits. */
bool partner_do(void (*job)(void *), void *argument);

/* Has the partner do the job if `other`, and else does it here. */
bool partner_or_self(bool other, void (*job)(void *), void *argument);

#endif
