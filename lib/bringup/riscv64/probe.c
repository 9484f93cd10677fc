#include "lib/bringup/riscv64/probe.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/tap.h"

#define T0 5
#define T1 6

/* No trap leaves these, so a register that it has not set shows. */
#define STALE_CAUSE 10
#define STALE_VALUE 0x5a5a

/* A probe's own instructions and the vector's are fewer. Any firmware has more. */
#define FIRMWARE_INSTRUCTIONS 32

/* In vector.S and trap.S. */
extern const uint8_t probe_vector[], trap_entry[];

bool probe_run(struct probe *probe)
{
	struct context *context = &probe->context;
	/* S-mode cannot run a user page, so it runs the original. */
	uint64_t start = probe->supervisor ? (uintptr_t)probe->code :
					     user_address(probe->code);

	context_init(context, start, probe->address);
	*user_argument(context, 0) = probe->address;
	context->regs.reg[PROBE_VALUE] = PROBE_PATTERN;
	context->status = (probe->supervisor ? SSTATUS_SPP : 0) |
			  (probe->interrupts ? SSTATUS_SPIE : 0);
	hardware_permit_user_memory(probe->supervisor);
	csr_clear(sstatus, SSTATUS_SPIE);
	csr_write(scause, STALE_CAUSE);
	csr_write(stval, STALE_VALUE);
	csr_write(stvec, (uintptr_t)probe_vector | probe->vectored);
	context_run(context);
	csr_write(stvec, trap_entry);
	csr_clear(sstatus, SSTATUS_SIE);

	probe->pc = start + PROBE_OFFSET;
	probe->scause = csr_read(scause);
	probe->sstatus = context->regs.reg[T1];
	probe->entry = context->regs.reg[T0] - sizeof(uint32_t) -
		       (uintptr_t)probe_vector;
	return probe->scause == CAUSE_BREAKPOINT &&
	       context->regs.reg[PROBE_COUNT] == PROBE_COMPLETE;
}

bool probe_met_firmware(const struct probe *probe)
{
	return meter.exact && (probe->context.left - probe->context.entered) >>
				      meter.shift >
				      meter.overhead + FIRMWARE_INSTRUCTIONS;
}

bool probe_avoided_firmware(const struct probe *probe)
{
	return meter.exact && !probe_met_firmware(probe);
}

bool probe_equal(const struct probe *probe, const char *what, uint64_t expected,
		 uint64_t seen)
{
	uint32_t instruction;
	char text[100];

	if (expected == seen)
		return true;
	memcpy(&instruction, probe->code + PROBE_OFFSET, sizeof(instruction));
	tap_format(text, sizeof(text), "after instruction 0x%lx in %s mode, %s",
		   (uint64_t)(instruction % 4 == 3 ? instruction :
						     (uint16_t)instruction),
		   probe->supervisor ? "supervisor" : "user", what);
	return check_equal(text, expected, seen);
}

bool probe_trapped(const struct probe *probe, uint32_t causes, uint64_t pc)
{
	const struct fwalk_regs *regs = &probe->context.regs;
	uint64_t cause = 0;

	while (!(causes >> cause & 1))
		cause++;
	if (probe->scause < 32 && causes >> probe->scause & 1)
		cause = probe->scause;
	return probe_equal(probe, "scause", cause, probe->scause) &&
	       probe_equal(probe, "sepc", pc, regs->pc) &&
	       probe_equal(probe, "its own register still", PROBE_PATTERN,
			   regs->reg[PROBE_VALUE]) &&
	       probe_equal(probe, "sstatus.SPP", probe->supervisor,
			   !!(probe->sstatus & SSTATUS_SPP)) &&
	       probe_equal(probe, "sstatus.SPIE", probe->interrupts,
			   !!(probe->sstatus & SSTATUS_SPIE)) &&
	       probe_equal(probe, "sstatus.SIE", 0,
			   !!(probe->sstatus & SSTATUS_SIE)) &&
	       probe_equal(probe, "sstatus.SUM", probe->supervisor,
			   !!(probe->sstatus & SSTATUS_SUM));
}

/* A load tries it first, so that no store can damage the SBI. */
bool probe_map_guarded(void)
{
	struct probe probe = { probe_load, USER_MOVING, .supervisor = false };

	if (!machine_facts.has_sbi_memory)
		return false;
	user_map(USER_MOVING, (void *)machine_facts.sbi_memory,
		 MMU_READ | MMU_WRITE | MMU_EXECUTE);
	user_activate();
	return !probe_run(&probe) || probe_met_firmware(&probe);
}
