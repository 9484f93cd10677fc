/* From z13 on, each FPR is the left half of the vector register of its number. */
#include "arch/units.h"

#include "arch/context.h"
#include "arch/s390x/fault.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define FPRS 16
#define VECTORS_SIZE (32 * 16)

#define HWCAP_ESAN3 0x001u
#define HWCAP_ZARCH 0x002u
#define HWCAP_HIGH_GPRS 0x200u

/* In units.S. */
void units_save_scalars(void *units);
void units_load_scalars(void *units);
void units_touch_vector(void *unused);
void units_save_vectors(void *units);
void units_load_vectors(void *units);

void context_units_init(struct context_units *units)
{
	struct context probe;

	*units = (struct context_units){ .has_fpu = true };
	if (context_call(&probe, units_touch_vector, NULL, NULL) == TRAP_DONE) {
		units->vectors_size = VECTORS_SIZE;
		units->vectors = pool_take_zeroed(VECTORS_SIZE);
		fault_probe_vector_exception();
	}
}

bool context_has_zcmp(void)
{
	return false;
}

/* Transactions and guarded storage are left out: the supervisor leaves them off. */
uint64_t context_units_hwcap(const struct context_units *units)
{
	static const struct {
		uint8_t bit, facilities[2];
	} optional[] = {
		{ 2, { 7, 7 } }, /* STFLE */
		{ 3, { 17, 17 } }, /* MSA */
		{ 4, { 19, 19 } }, /* LDISP */
		{ 5, { 21, 21 } }, /* EIMM */
		{ 6, { 42, 44 } }, /* DFP */
		{ 8, { 22, 30 } }, /* ETF3EH */
		{ 11, { 129, 129 } }, /* VXRS */
		{ 12, { 129, 134 } }, /* VXRS_BCD */
		{ 13, { 129, 135 } }, /* VXRS_EXT */
		{ 15, { 129, 148 } }, /* VXRS_EXT2 */
		{ 16, { 129, 152 } }, /* VXRS_PDE */
		{ 17, { 150, 150 } }, /* SORT */
		{ 18, { 151, 151 } }, /* DFLT */
		{ 19, { 129, 192 } }, /* VXRS_PDE2 */
		{ 20, { 165, 165 } }, /* NNPA */
	};
	uint64_t hwcap = HWCAP_ESAN3 | HWCAP_ZARCH | HWCAP_HIGH_GPRS;

	(void)units;
	for (size_t i = 0; i < COUNT_OF(optional); i++)
		if (cpu_has_facility(optional[i].facilities[0]) &&
		    cpu_has_facility(optional[i].facilities[1]))
			hwcap |= UINT64_C(1) << optional[i].bit;
	return hwcap;
}

void context_units_save(struct context_units *units)
{
	units_save_scalars(units);
	if (units->vectors)
		units_save_vectors(units);
}

bool context_units_load(struct context_units *units)
{
	struct context guard;

	if (context_call(&guard, units_load_scalars, units, NULL) != TRAP_DONE)
		return false;
	if (units->vectors) {
		for (size_t i = 0; i < FPRS; i++)
			units->vectors[2 * i] = units->fpr[i];
		units_load_vectors(units);
	}
	return true;
}
