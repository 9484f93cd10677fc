/* The states of harts, and the interrupts that one sends to another. */
#include "lib/base/bytes.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/probe.h"

#define SSIP IRQ_BIT(IRQ_SOFTWARE)
#define MASK_BITS 64
#define RESERVED_SUSPEND 1

#define hsm_call(...) hardware_call(SBI_EXT_HSM, __VA_ARGS__)

static bool has_status(uint64_t id, uint64_t status)
{
	struct sbi_result result = hsm_call(HSM_HART_GET_STATUS, id);

	return call_succeeds("hart_get_status", result.error) &&
	       check_equal("hart status", status, result.value);
}

static int64_t try_start(uint64_t id, uint64_t address)
{
	return hsm_call(HSM_HART_START, id, address).error;
}

void check_hart_errors(const void *subject)
{
	(void)subject;
	if (!call_need(SBI_EXT_HSM, "HSM"))
		return;
	has_status(partner.own_id, HSM_STARTED);
	call_returns("hart_get_status of no hart", SBI_ERR_INVALID_PARAM,
		     hsm_call(HSM_HART_GET_STATUS, NO_SUCH_HART).error);
	call_returns("hart_start of no hart", SBI_ERR_INVALID_PARAM,
		     try_start(NO_SUCH_HART, (uintptr_t)machine_entry));
	for (int i = 0; i < 2; i++) /* A refusal must leave nothing behind. */
		call_returns("hart_start of a running hart",
			     SBI_ERR_ALREADY_AVAILABLE,
			     try_start(partner.own_id,
				       (uintptr_t)machine_entry));
}

void check_start_address(const void *subject)
{
	(void)subject;
	if (!partner_stop())
		return;
	if (!probe_map_guarded())
		check_skip("no memory is known to be closed");
	else if (call_returns("hart_start in the SBI's own memory",
			      SBI_ERR_INVALID_ADDRESS,
			      try_start(partner.id, machine_facts.sbi_memory)))
		has_status(partner.id, HSM_STOPPED);
}

static bool suspends(int64_t error)
{
	if (error == SBI_ERR_NOT_SUPPORTED)
		return check_skip("no such suspension");
	return call_succeeds("hart_suspend", error);
}

/* A retentive suspension is an ordinary call, which the timer ends. */
void check_suspend(const void *subject)
{
	const struct alarm *timer = subject;

	if (!call_need(SBI_EXT_HSM, "HSM") || !alarm_open_working(timer))
		return;
	alarm_start(timer);
	if (!suspends(hsm_call(HSM_HART_SUSPEND, HSM_RETENTIVE).error) ||
	    !has_status(partner.own_id, HSM_STARTED) || !alarm_wait(timer))
		return;
	/* The interrupt is still pending, so a wrong suspension ends too. */
	for (uint64_t kind = 0; kind <= HSM_NON_RETENTIVE;
	     kind += HSM_NON_RETENTIVE)
		call_returns("hart_suspend of a reserved type",
			     SBI_ERR_INVALID_PARAM,
			     hsm_call(HSM_HART_SUSPEND, kind + RESERVED_SUSPEND,
				      (uintptr_t)machine_entry)
				     .error);
}

static bool sends(uint64_t mask, uint64_t base)
{
	return call_succeeds(
		"send_ipi",
		hardware_call(SBI_EXT_IPI, IPI_SEND, mask, base).error);
}

static void take_ipi(void *pending)
{
	*(bool *)pending = hardware_pending() & SSIP;
	if (*(bool *)pending)
		hardware_clear_pending(SSIP);
}

static bool has_ipi(bool other)
{
	bool pending = false;

	if (other)
		partner_do(take_ipi, &pending);
	else
		take_ipi(&pending);
	return pending;
}

static bool gets_ipi(bool other, const char *how)
{
	const struct nap nap = nap_prepare();

	return nap_until(&nap, has_ipi(other)) ||
	       check_fail("sip.SSIP on each hart that send_ipi names",
			  "none on %s hart, named by %s",
			  other ? "the other" : "this", how);
}

static bool gets_no_ipi(bool other)
{
	return !has_ipi(other) ||
	       check_fail("no sip.SSIP on a hart that send_ipi does not name",
			  "one on %s hart", other ? "the other" : "this");
}

/* Names that hart by the base alone, and then by a bit of the mask. */
static bool reaches(bool other)
{
	uint64_t id = other ? partner.id : partner.own_id;

	return sends(1, id) && gets_ipi(other, "the base") &&
	       sends(UINT64_C(1) << id % MASK_BITS, id - id % MASK_BITS) &&
	       gets_ipi(other, "the mask");
}

void check_own_ipi(const void *subject)
{
	(void)subject;
	if (call_need(SBI_EXT_IPI, "IPI") && reaches(false) &&
	    sends(0, partner.own_id))
		gets_no_ipi(false);
}

static void send_back(void *unused)
{
	(void)unused;
	sends(1, partner.own_id);
}

void check_other_ipi(const void *subject)
{
	(void)subject;
	if (!call_need(SBI_EXT_IPI, "IPI") || !partner_start())
		return;
	has_ipi(true);
	if (reaches(true) && gets_no_ipi(false) &&
	    partner_do(send_back, NULL) && gets_ipi(false, "the base") &&
	    gets_no_ipi(true) && sends(0, ALL_HARTS) &&
	    gets_ipi(false, "a base of -1"))
		gets_ipi(true, "a base of -1");
}

void check_ipi_errors(const void *subject)
{
	(void)subject;
	if (call_need(SBI_EXT_IPI, "IPI"))
		call_returns("send_ipi to no hart", SBI_ERR_INVALID_PARAM,
			     hardware_call(SBI_EXT_IPI, IPI_SEND, 1,
					   NO_SUCH_HART)
				     .error);
}

static void suspend_fully(void *unused)
{
	(void)unused;
	hardware_clear_pending(SSIP);
	hardware_enable(SSIP, true);
	suspends(machine_suspend());
	hardware_enable(SSIP, false);
}

static bool is_suspended(void)
{
	return hsm_call(HSM_HART_GET_STATUS, partner.id).value == HSM_SUSPENDED;
}

/* After a non-retentive suspension a hart starts afresh, and its interrupts work. */
void check_resume_hart(const void *subject)
{
	(void)subject;
	if (!call_need(SBI_EXT_IPI, "IPI") || !partner_start())
		return;
	partner_post(suspend_fully, NULL);
	nap_until(&partner.nap, is_suspended() || partner_is_done());
	has_status(partner.id, HSM_SUSPENDED);
	if (sends(1, partner.id) && partner_wait() &&
	    has_status(partner.id, HSM_STARTED) &&
	    gets_ipi(true, "the call that woke it"))
		reaches(true);
}
