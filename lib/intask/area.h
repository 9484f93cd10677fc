/*
 * The addresses that a fork has and its task has not. They lie in the guard below
 * the task's stack. The pages here are the walker's own, and last from walk to walk.
 */
#ifndef AREA_H
#define AREA_H

#define AREA_LOW 0x3fd0000000
#define AREA_HIGH 0x3fff000000

/* Each part fills half of its place at most, so running past its end faults. */
#define AREA_PART_SIZE 0x2000000
#define AREA_PART(n) (AREA_LOW + 2 * AREA_PART_SIZE * (n))

#define AREA_CHAIN AREA_PART(0)

/* These serve only a direct walker. */
#define AREA_STACK AREA_PART(1)
#define AREA_CALL AREA_PART(2)
#define AREA_ARENA AREA_PART(3)
#define AREA_HEAP AREA_PART(4)
#define AREA_DESCRIPTIONS AREA_PART(5)
#define AREA_PROGRAM AREA_PART(6)
#define AREA_FILES AREA_PART(7) /* up to AREA_HIGH */

/* Nothing is there. The supervisor serves a call of it as fwalk_memory's read(). */
#define AREA_READ (AREA_CALL + AREA_PART_SIZE)

#endif
