/*
 * stvec while a probe runs. Each entry leaves its place in t0 and sstatus in t1, and
 * goes on to the usual trap_entry.
 *
 * Firmware that forgets stvec's mode bit jumps to the base plus one, and QEMU runs
 * what it finds there. This distance makes those two bytes a c.ebreak, so that the
 * check can report it.
 */
#define DISTANCE 2056
#define ENTRIES 16

	.option norvc
	.option norelax
	/* In a section of its own, the linker's shortening of other code keeps it aligned. */
	.section .text.probe_vector, "ax"
	.balign 256
	.globl probe_vector
probe_vector:
	.rept ENTRIES
	jal	t0, 1f
	.endr
	.org	probe_vector + DISTANCE
1:	csrr	t1, sstatus
	j	trap_entry
