/*
 * The properties that libfwalk keeps for any program, registers and memory.
 * exercise.c lists them. A breach aborts the program.
 */
#ifndef EXERCISE_H
#define EXERCISE_H

#include "fuzz.h"
#include "fwalk.h"
#include "isa.h"

#define EXERCISE_WALKERS (ISA_BIG_ENDIAN ? 4 : 6)

/* Every walker of the ISA: exact, frame, and then Linux's. */
extern fwalk_walker *const exercise_walkers[EXERCISE_WALKERS];

/* Host memory that no view includes. It is poisoned, so reading it aborts. */
uint64_t exercise_bait(void);

/* A read from `region`, for a view's callback. */
bool exercise_read(const struct fwalk_region *region, uint64_t address,
		   void *buffer, size_t size);

/* An empty arena on the heap. */
struct fwalk_arena exercise_arena(size_t size);

struct exercise {
	uint64_t seed;
	unsigned long states; /* how many to try on each program */
	/* These add up over calls, and show how far the walks got. */
	unsigned long frames;
	unsigned long claimed; /* by fwalk_skid_corrected */
	unsigned long stops[FWALK_STOP_COUNT];
};

/*
 * Builds the program's tables in `arena`, and runs every walker and skid policy
 * from random states. Returns the error of a build that failed.
 */
enum fwalk_error exercise_program(struct exercise *exercise,
				  const struct fwalk_program *program,
				  enum fwalk_evidence evidence,
				  struct fwalk_arena *arena);

/*
 * Mends the checksum of a stored table, which would else hide all other checks,
 * and loads a copy. If that is accepted, runs fwalk_exact from random states.
 */
enum fwalk_error exercise_stored(struct exercise *exercise, const void *bytes,
				 size_t size);

/* s390x: loads a .sframe section. If that is accepted, looks rules up and walks. */
void exercise_sframe(const void *bytes, size_t size);

/* s390x: the same on the section that is written from a table, and on damaged copies. */
void exercise_sframe_writer(const struct fwalk_table *table,
			    const struct fwalk_region *code,
			    struct fwalk_arena arena, uint64_t seed);

/* exercise_program() for a fuzz target: a few states, the same ones every time. */
void exercise_briefly(const struct fwalk_program *program,
		      enum fwalk_evidence evidence);

#endif
