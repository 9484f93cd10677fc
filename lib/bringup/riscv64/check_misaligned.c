/*
 * Misaligned loads and stores, in every form. The hart may do them, or the firmware
 * may emulate them, or they may trap. Anything else is wrong.
 */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/probe.h"

#define WINDOW 24
#define ZEROS_BEFORE 8

struct form {
	const uint8_t *code; /* NULL after the last */
	uint32_t size;
	uint32_t stores : 1;
	uint32_t is_signed : 1;
	uint32_t is_float : 1; /* there may be no FPU */
	uint32_t optional : 1; /* of Zcb */
};

extern const struct form probe_forms[];

static uint32_t refusals(const struct form *form)
{
	return form->stores ?
		       CAUSE_BIT(STORE_MISALIGNED) | CAUSE_BIT(STORE_ACCESS) :
		       CAUSE_BIT(LOAD_MISALIGNED) | CAUSE_BIT(LOAD_ACCESS);
}

static bool is_absent(const struct form *form, const struct probe *probe)
{
	return (form->is_float || form->optional) &&
	       probe->scause == CAUSE_ILLEGAL;
}

/* A narrow floating-point value has ones above it, as a negative integer has. */
static uint64_t extended(const struct form *form, uint64_t value)
{
	uint64_t mask = UINT64_MAX >> (64 - 8 * form->size);

	return form->is_signed || form->is_float ? value | ~mask : value & mask;
}

static bool accesses(const struct form *form, struct probe *probe)
{
	uint64_t expected[WINDOW / sizeof(uint64_t)] = { 0 };
	uint64_t *memory = user_memory(USER_DATA);
	uint8_t *place = (uint8_t *)expected + (probe->address - USER_DATA);
	/* A load must not get by with what its register held. */
	uint64_t value = PROBE_PATTERN ^
			 (form->stores ? 0 : 0x0101010101010101);

	if (!form->stores)
		memcpy(place, &value, sizeof(value));
	memcpy(memory, expected, WINDOW);
	if (!probe_run(probe)) {
		if (is_absent(form, probe))
			return true;
		if (probe->scause == CAUSE_BREAKPOINT)
			return probe_equal(
				probe, "count of the steps after it",
				PROBE_COMPLETE,
				probe->context.regs.reg[PROBE_COUNT]);
		return probe_trapped(probe, refusals(form), probe->pc);
	}
	if (form->stores)
		memcpy(place, &value, form->size);
	for (size_t i = 0; i < COUNT_OF(expected); i++)
		if (!probe_equal(probe, "memory", expected[i], memory[i]))
			return false;
	return form->stores ||
	       probe_equal(probe, "loaded value", extended(form, value),
			   probe->context.regs.reg[PROBE_VALUE]);
}

static void check_forms(bool stores)
{
	bool in_hart = true;
	struct probe probe = { 0 };

	for (unsigned int i = 0; i < pace.repeats / 2; i++) {
		probe.supervisor = i % 2;
		probe.address = USER_DATA + ZEROS_BEFORE - 1 + i / 2 % 4 * 2;
		for (const struct form *form = probe_forms; form->code;
		     form++) {
			if (form->stores != stores)
				continue;
			probe.code = form->code;
			if (!accesses(form, &probe))
				return;
			in_hart &= is_absent(form, &probe) ||
				   probe_avoided_firmware(&probe);
		}
	}
	if (in_hart)
		check_note(NO_FIRMWARE);
}

void check_misaligned_loads(const void *subject)
{
	(void)subject;
	check_forms(false);
}

void check_misaligned_stores(const void *subject)
{
	(void)subject;
	check_forms(true);
}

/* Only the first byte is mapped. A page fault names the first that is not. */
void check_misaligned_fault(const void *subject)
{
	(void)subject;
	for (int i = 0; i < 4; i++) {
		const struct form form = { .stores = i % 2 == 1 };
		struct probe probe = { form.stores ? probe_store : probe_load,
				       USER_HOLE - 1, .supervisor = i / 2 };
		uint32_t fault = form.stores ? CAUSE_BIT(STORE_PAGE) :
					       CAUSE_BIT(LOAD_PAGE);

		probe_run(&probe);
		if (!probe_trapped(&probe, fault | refusals(&form), probe.pc))
			return;
		if (probe.context.address && 1u << probe.scause == fault)
			probe_equal(&probe, "stval", USER_HOLE,
				    probe.context.address);
	}
}
