/*
 * corrupt KIND: victim() spoils the link to the frame of its caller, lets f()
 * spin, and mends the link. The caller uses alloca, so that unwind tables lead
 * through the frame pointer too.
 */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "../shape.h"

/*
 * Indexes from victim()'s frame address: of the link that leads to its caller's
 * return address, and of the caller's frame pointer.
 */
#ifdef __riscv
#define LINK (-2) /* the saved s0 is both */
#define SAVED_FP (-2)
#define STRADDLE 8
#define SUPERVISOR 0x80200100u
#else
#define LINK 0
#define SAVED_FP 11
#define STRADDLE (-112)
#define SUPERVISOR 0x180u /* among the lowcore's PSWs */
#endif

#define PAGE 4096u

static uintptr_t bad_link(const char *kind, uintptr_t frame, uintptr_t good)
{
	uintptr_t heap_end = ((uintptr_t)sbrk(0) + PAGE - 1) & -(uintptr_t)PAGE;

	if (!strcmp(kind, "cycle"))
		return frame;
	if (!strcmp(kind, "down"))
		return frame - 2048;
	if (!strcmp(kind, "misaligned"))
		return good + 2;
	if (!strcmp(kind, "unmapped"))
		return 0x2000;
	if (!strcmp(kind, "supervisor"))
		return SUPERVISOR;
	if (!strcmp(kind, "high"))
		return 0xffffffffffff0000u;
	/* The return address is read from the unmapped page after the heap. */
	if (!strcmp(kind, "straddle"))
		return heap_end + (uintptr_t)STRADDLE;
	_exit(2);
}

static KEPT void f(void)
{
	SPIN(10);
}

static KEPT void victim(const char *kind)
{
	/* Through memory, or `exact` would see the damage, and the good copy. */
	static uintptr_t *volatile hidden;

	hidden = __builtin_frame_address(0);

	uintptr_t *frame = hidden;
	volatile uintptr_t *link = &frame[LINK];
	volatile uintptr_t *fp = &frame[SAVED_FP];
	uintptr_t good_link = *link, good_fp = *fp;
	uintptr_t bad = bad_link(kind, (uintptr_t)frame, good_link);

#ifdef __s390x__
	__asm__ volatile("" : : : "r11"); /* so that it is saved */
#endif
	*link = bad;
	*fp = bad;
	f();
	*fp = good_fp;
	*link = good_link;
	BARRIER();
}

static KEPT void caller(const char *kind, size_t size)
{
	char *array = __builtin_alloca(size);

	victim(kind);
	ESCAPE(array);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	caller(argv[1], strlen(argv[1]));
	return 0;
}
