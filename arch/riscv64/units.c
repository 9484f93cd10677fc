/* A riscv64 core may have an FPU, a vector unit of any width, both or neither. */
#include "arch/units.h"

#include "arch/context.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define VECTOR_REGISTERS 32
#define EXTENSION(letter) (UINT64_C(1) << ((letter) - 'A'))

/* In units.S. */
void units_save_fpu(void *units);
void units_load_fpu(void *units);
void units_measure_vector(void *bytes);
void units_probe_zcmp(void *found);
void units_save_vectors(void *units);
void units_load_vectors(void *units);

static bool has_zcmt;

bool context_has_zcmp(void)
{
	static uint64_t found, unused;
	static bool probed;
	struct context probe;

	if (!probed) {
		context_call(&probe, units_probe_zcmp, &found, NULL);
		has_zcmt = context_call(&probe, cpu_read_jvt, &unused, NULL) ==
			   TRAP_DONE;
		probed = true;
	}
	return found || has_zcmt;
}

void context_units_init(struct context_units *units)
{
	uint64_t width = 0;
	struct context probe;
	int trap = context_call(&probe, units_save_fpu, units, NULL);

	*units = (struct context_units){ .has_fpu = trap == TRAP_DONE };
	context_call(&probe, units_measure_vector, &width, NULL);
	if (width) {
		units->vectors_size = VECTOR_REGISTERS * width;
		units->vectors = pool_take_zeroed(units->vectors_size);
	}
}

uint64_t context_units_hwcap(const struct context_units *units)
{
	return EXTENSION('I') | EXTENSION('M') | EXTENSION('A') |
	       EXTENSION('C') |
	       (units->has_fpu ? EXTENSION('F') | EXTENSION('D') : 0) |
	       (units->vectors ? EXTENSION('V') : 0);
}

void context_units_save(struct context_units *units)
{
	if (units->has_fpu)
		units_save_fpu(units);
	if (units->vectors)
		units_save_vectors(units);
	if (context_has_zcmp() && has_zcmt)
		cpu_read_jvt(&units->jump_table);
}

bool context_units_load(struct context_units *units)
{
	uint64_t unused = 0;

	if (units->has_fpu)
		units_load_fpu(units);
	if (units->vectors)
		units_load_vectors(units);
	if (context_has_zcmp() && has_zcmt)
		cpu_write_jvt(units->jump_table);
	/* Any sc gives up the reservation of whoever ran before. */
	__asm__ volatile("sc.d zero, zero, %0" : "+A"(unused));
	return true;
}
