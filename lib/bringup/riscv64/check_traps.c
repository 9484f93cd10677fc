/* All the state that a trap sets, whether the hart or the firmware sets it. */
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/probe.h"

#define STVEC_VECTORED 1
#define ENTRY_SIZE UINT64_C(4)
#define SCAUSE_INTERRUPT (UINT64_C(1) << 63)

/* It crosses every granule within which a misaligned atomic access may work. */
#define MISALIGNED (USER_DATA + MMU_PAGE / 2 - 1)

extern const uint8_t probe_short_load[], probe_short_store[], probe_jump[],
	probe_zeros[], probe_ones[], probe_short_reserved[],
	probe_fence_reserved[], probe_mstatus[], probe_htimedelta[],
	probe_write_time[], probe_set_cycle[], probe_clear_instret[],
	probe_write_cycle_by_value[], probe_set_time_by_value[],
	probe_clear_cycle_by_value[], probe_cycle[], probe_time[],
	probe_instret[], probe_hpmcounter3[];

#define ILLEGAL(name, ...)                                              \
	{                                                               \
		probe_##name, .causes = CAUSE_BIT(ILLEGAL), __VA_ARGS__ \
	}
#define ACCESS(name, cause, at, ...)                                          \
	{                                                                     \
		probe_##name, .causes = (cause), .address = (at), __VA_ARGS__ \
	}

const struct trap_case traps_illegal[] = {
	ILLEGAL(unimp),
	ILLEGAL(zeros),
	ILLEGAL(ones),
	ILLEGAL(short_reserved, .may_complete = true),
	ILLEGAL(fence_reserved, .may_complete = true),
	ILLEGAL(mstatus),
	ILLEGAL(htimedelta, .user_only = true),
	ILLEGAL(write_time),
	ILLEGAL(write_cycle_by_value),
	ILLEGAL(set_time_by_value),
	ILLEGAL(clear_cycle_by_value),
	{ NULL },
};

/* These count as writes, though their register holds 0. */
const struct trap_case traps_counter_write[] = {
	ILLEGAL(set_cycle),
	ILLEGAL(clear_instret),
	{ NULL },
};

const struct trap_case traps_page[] = {
	ACCESS(load, CAUSE_BIT(LOAD_PAGE), USER_HOLE + 8),
	ACCESS(store, CAUSE_BIT(STORE_PAGE), USER_HOLE + 8),
	ACCESS(jump, CAUSE_BIT(FETCH_PAGE), USER_HOLE + 8),
	{ NULL },
};

const struct trap_case traps_access[] = {
	ACCESS(load, CAUSE_BIT(LOAD_ACCESS), USER_MOVING + 8),
	ACCESS(short_load, CAUSE_BIT(LOAD_ACCESS), USER_MOVING + 8),
	ACCESS(store, CAUSE_BIT(STORE_ACCESS), USER_MOVING + 8),
	ACCESS(short_store, CAUSE_BIT(STORE_ACCESS), USER_MOVING + 8),
	ACCESS(jump, CAUSE_BIT(FETCH_ACCESS), USER_MOVING + 8,
	       .user_only = true),
	{ NULL },
};

const struct trap_case traps_reserve[] = {
	ACCESS(reserve, CAUSE_BIT(LOAD_MISALIGNED) | CAUSE_BIT(LOAD_ACCESS),
	       MISALIGNED),
	{ NULL },
};

const struct trap_case traps_atomic[] = {
	ACCESS(atomic, CAUSE_BIT(STORE_MISALIGNED) | CAUSE_BIT(STORE_ACCESS),
	       MISALIGNED, .may_complete = true),
	{ NULL },
};

static uint64_t stval_of(const struct trap_case *one)
{
	uint32_t instruction;

	if (one->address)
		return one->address;
	memcpy(&instruction, one->code + PROBE_OFFSET, sizeof(instruction));
	return instruction % 4 == 3 ? instruction : (uint16_t)instruction;
}

/* Runs each in both modes, with interrupts off and on. stval may always be zero. */
void check_trap_state(const void *subject)
{
	bool in_hart = true;

	if (subject == traps_access && !probe_map_guarded()) {
		check_skip("no memory is known to be closed");
		return;
	}
	for (const struct trap_case *one = subject; one->code; one++) {
		for (int i = 0; i < (one->user_only ? 2 : 4); i++) {
			struct probe probe = { one->code, one->address,
					       .supervisor = i / 2,
					       .interrupts = i % 2 };

			if (probe_run(&probe) && one->may_complete)
				continue;
			if (!probe_trapped(&probe, one->causes,
					   one->code == probe_jump ?
						   one->address :
						   probe.pc))
				return;
			if (probe.context.address)
				probe_equal(&probe, "stval", stval_of(one),
					    probe.context.address);
			in_hart &= probe_avoided_firmware(&probe);
		}
	}
	if (in_hart)
		check_note(NO_FIRMWARE);
}

/* The profiles that Linux is built for allow no zero in its place. */
void check_stval(const void *subject)
{
	const struct trap_case *const groups[] = { traps_illegal,
						   traps_page,
						   traps_reserve,
						   traps_atomic,
						   probe_map_guarded() ?
							   traps_access :
							   NULL,
						   NULL };

	(void)subject;
	for (size_t i = 0; groups[i]; i++) {
		for (const struct trap_case *one = groups[i]; one->code;
		     one++) {
			struct probe probe = { one->code, one->address,
					       .supervisor = false };

			if (!probe_run(&probe))
				probe_equal(&probe, "stval", stval_of(one),
					    probe.context.address);
		}
	}
}

static bool has_vectored_mode(void)
{
	uint64_t usual = csr_read(stvec), seen;

	csr_write(stvec, round_down(usual, MMU_PAGE) | STVEC_VECTORED);
	seen = csr_read(stvec);
	csr_write(stvec, usual);
	return seen % 4 == STVEC_VECTORED || check_skip("no vectored mode");
}

/* An interrupt has an entry of its own, and every exception comes to the base. */
void check_vectored(const void *subject)
{
	struct probe probe = { probe_unimp, .vectored = true };

	(void)subject;
	if (!has_vectored_mode())
		return;
	hardware_enable(IRQ_BIT(IRQ_SOFTWARE), true);
	csr_set(sip, IRQ_BIT(IRQ_SOFTWARE));
	probe_run(&probe);
	hardware_clear_pending(IRQ_BIT(IRQ_SOFTWARE));
	check_equal("scause", SCAUSE_INTERRUPT | IRQ_SOFTWARE, probe.scause);
	check_equal("an interrupt's entry at stvec's base +",
		    ENTRY_SIZE * IRQ_SOFTWARE, probe.entry);
	for (int i = 0; i < 2; i++) {
		probe.supervisor = i;
		probe_run(&probe);
		/* vector.S says how an entry at an odd address shows. */
		check_equal("an exception's entry at stvec's base +", 0,
			    probe.entry + probe.context.regs.pc % 2);
		probe_trapped(&probe, CAUSE_BIT(ILLEGAL), probe.pc);
	}
}

static bool traps_when_closed(const uint8_t *code, uint64_t csr)
{
	struct probe probe = { .code = code };

	csr_write(scounteren, ~(UINT64_C(1) << (csr - CSR_CYCLE)));
	if (probe_run(&probe))
		return check_fail("a trap for a counter that scounteren closes",
				  "a user's read of CSR 0x%lx", csr);
	return probe_trapped(&probe, CAUSE_BIT(ILLEGAL), probe.pc);
}

/* Its bit opens it to the user, and the supervisor needs none. */
static void check_counter_access(const uint8_t *code, uint64_t csr)
{
	for (int i = 0; i < 2 && traps_when_closed(code, csr); i++) {
		struct probe probe = { code, .supervisor = i };
		uint64_t before = hardware_counter(csr), value;

		csr_write(scounteren, i ? 0 : UINT64_C(1) << (csr - CSR_CYCLE));
		probe_run(&probe);
		value = probe.context.regs.reg[PROBE_VALUE];
		if (probe_equal(&probe, "count of the steps after it",
				PROBE_COMPLETE,
				probe.context.regs.reg[PROBE_COUNT]) &&
		    value - before > hardware_counter(csr) - before)
			check_fail("a reading between two of ours",
				   "0x%lx after 0x%lx, from CSR 0x%lx", value,
				   before, csr);
	}
}

void check_scounteren(const void *subject)
{
	(void)subject;
	check_counter_access(probe_cycle, CSR_CYCLE);
	check_counter_access(probe_instret, CSR_INSTRET);
	traps_when_closed(probe_hpmcounter3, CSR_HPMCOUNTER3);
}

/* Many harts have no `time`, and leave it to the firmware. */
void check_scounteren_time(const void *subject)
{
	(void)subject;
	check_counter_access(probe_time, CSR_TIME);
}
