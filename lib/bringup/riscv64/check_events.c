/* Events other than cycles and instructions, and asking which of them exist. */
#include "lib/base/bytes.h"
#include "lib/bringup/bringup.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/riscv64/probe.h"

#define GENERAL_EVENTS 10
#define CACHES 7
#define CACHE_CODES 6 /* three operations, each an access or a miss */
#define HARDWARE_EVENTS (GENERAL_EVENTS + CACHES * CACHE_CODES)

#define REPEATS 3

struct event_info {
	uint32_t event;
	uint32_t output;
	uint64_t data;
} __attribute__((aligned(16)));

void check_cache_event(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (counter_need(&counter, PMU_DTLB_READ_MISS, 0) &&
	    counter_runs(&counter) && counter_is(&counter, true, "start") &&
	    counter_stops(&counter))
		counter_is(&counter, false, "stop");
}

/* Only the platform knows its raw events, so the user names one. */
void check_raw_event(const void *subject)
{
	(void)subject;
	if (!bringup_config->raw_event) {
		check_skip("no --raw-event");
		return;
	}
	for (uint64_t event = PMU_RAW;
	     event <= (machine_facts.sbi_major < 3 ? PMU_RAW : PMU_RAW_V2);
	     event += PMU_RAW_V2 - PMU_RAW) {
		struct counter counter;
		const char *absent = counter_take(&counter, event, 0);

		if (absent)
			check_fail("a counter for the raw event",
				   "%s, by type %lu", absent, PMU_TYPE(event));
		else if (counter_runs(&counter))
			counter_is(&counter, true, "start");
		counter_release();
	}
}

/* A trap that the hart gives straight to the supervisor is no firmware event. */
static void counts_traps(uint64_t code, const uint8_t *instruction,
			 uint64_t address, uint64_t cause)
{
	struct probe probe = { instruction, address, .supervisor = false };
	struct counter counter;
	uint64_t count;

	if (counter_take(&counter, PMU_FIRMWARE | code, 0) ||
	    !call_succeeds("start", counter_start(&counter, 0)))
		return;
	for (int i = 0; i < REPEATS; i++)
		probe_run(&probe);
	count = (uint64_t)counter_read(&counter);
	if (probe.scause == cause && count != REPEATS &&
	    (count || probe_met_firmware(&probe)))
		check_fail("a count of 3, for 3 traps that the firmware took",
			   "%lu, of firmware event %lu", count, code);
	if (probe.scause != cause)
		return;
	/* No other event counts as this one. */
	alarm_sbi_timer.cancel();
	probe = (struct probe){ cause == CAUSE_ILLEGAL ? probe_load :
							 probe_unimp,
				USER_DATA, .supervisor = false };
	probe_run(&probe);
	check_equal("after other events, still a count of", count,
		    (uint64_t)counter_read(&counter));
}

void check_trap_events(const void *subject)
{
	struct counter counter;

	(void)subject;
	if (!counter_need(&counter, PMU_FIRMWARE | PMU_FW_ILLEGAL_INSN, 0))
		return;
	counts_traps(PMU_FW_ILLEGAL_INSN, probe_unimp, 0, CAUSE_ILLEGAL);
	counts_traps(PMU_FW_MISALIGNED_LOAD, probe_reserve, USER_DATA + 1,
		     CAUSE_LOAD_MISALIGNED);
	counts_traps(PMU_FW_MISALIGNED_STORE, probe_atomic, USER_DATA + 1,
		     CAUSE_STORE_MISALIGNED);
	if (!probe_map_guarded())
		return;
	counts_traps(PMU_FW_ACCESS_LOAD, probe_load, USER_MOVING,
		     CAUSE_LOAD_ACCESS);
	counts_traps(PMU_FW_ACCESS_STORE, probe_store, USER_MOVING,
		     CAUSE_STORE_ACCESS);
}

/* One of the two harts. Its counters are its own, so it runs these jobs itself. */
struct side {
	bool other;
	struct counter counter;
	int64_t count;
	uint64_t extension, function; /* of the sender's request */
	int64_t error;
};

static void start_side(void *argument)
{
	struct counter *counter = &((struct side *)argument)->counter;

	call_succeeds("config_matching",
		      pmu_call(PMU_CONFIG_MATCHING, 0, counter_bit(counter), 0,
			       counter->event)
			      .error);
	counter_start(counter, 0);
}

static void read_side(void *argument)
{
	struct side *side = argument;

	side->count = counter_read(&side->counter);
}

static void send_request(void *argument)
{
	struct side *side = argument;

	side->error = hardware_call(side->extension, side->function, 1,
				    side->other ? partner.own_id : partner.id)
			      .error;
	read_side(side);
}

static void free_side(void *argument)
{
	pmu_call(PMU_STOP, ((struct side *)argument)->counter.index, 1,
		 PMU_STOP_RESET);
	hardware_clear_pending(IRQ_BIT(IRQ_SOFTWARE));
}

static bool on(struct side *side, void (*job)(void *))
{
	return partner_or_self(side->other, job, side);
}

/* The event for receiving follows the one for sending. */
static bool counts_requests(uint64_t code, uint64_t extension,
			    uint64_t function)
{
	struct side sender = { machine_partner_sends(), .extension = extension,
			       .function = function };
	struct side receiver = { .other = !sender.other };

	if (!counter_need(&sender.counter, PMU_FIRMWARE | code, 0))
		return false;
	counter_release();
	receiver.counter =
		counter_at(sender.counter.index, sender.counter.event + 1);
	if (!on(&receiver, start_side) || !on(&sender, start_side) ||
	    !on(&sender, send_request))
		return false;
	/* Only a hart with the hypervisor extension has the later fences. */
	if ((sender.error != SBI_ERR_NOT_SUPPORTED ||
	     function < RFENCE_HFENCE_GVMA_VMID) &&
	    call_succeeds("a request to another hart", sender.error)) {
		nap_until(&partner.nap,
			  !on(&receiver, read_side) || receiver.count);
		if (sender.count != 1 || receiver.count != 1)
			check_fail(
				"one request sent, and one received",
				"%ld and %ld, of firmware events %lu and %lu",
				sender.count, receiver.count, code, code + 1);
	}
	return on(&sender, free_side) && on(&receiver, free_side);
}

void check_hart_events(const void *subject)
{
	/* In the order of their events. */
	static const uint8_t fences[] = {
		RFENCE_FENCE_I,		 RFENCE_SFENCE_VMA,
		RFENCE_SFENCE_VMA_ASID,	 RFENCE_HFENCE_GVMA,
		RFENCE_HFENCE_GVMA_VMID, RFENCE_HFENCE_VVMA,
		RFENCE_HFENCE_VVMA_ASID,
	};

	(void)subject;
	if (!partner_start() || !call_need(SBI_EXT_IPI, "IPI") ||
	    !call_need(SBI_EXT_RFENCE, "RFENCE") ||
	    !counts_requests(PMU_FW_IPI_SENT, SBI_EXT_IPI, IPI_SEND))
		return;
	for (uint64_t i = 0; i < COUNT_OF(fences); i++)
		if (!counts_requests(PMU_FW_FENCE_I_SENT + 2 * i,
				     SBI_EXT_RFENCE, fences[i]))
			return;
}

static int64_t ask_about(uint64_t address, uint64_t count, uint64_t flags)
{
	return pmu_call(PMU_EVENT_GET_INFO, address, 0, count, flags).error;
}

/* An event is listed as supported if, and only if, a counter can be had for it. */
static bool agrees(struct event_info *infos, uint64_t count)
{
	int64_t error = ask_about((uintptr_t)infos, count, 0);

	if (error == SBI_ERR_NOT_SUPPORTED)
		return check_skip("no event_get_info");
	if (!call_succeeds("event_get_info", error))
		return false;
	for (const struct event_info *info = infos; info < infos + count;
	     info++) {
		struct counter counter;
		bool given = !counter_take(&counter, info->event, 0);

		counter_release();
		/* The fixed counters serve these two. */
		if (info->output != given &&
		    !(info->output == 1 && info->event <= PMU_HW_INSTRUCTIONS))
			return check_fail(
				"event_get_info to agree with config_matching",
				"output 0x%lx for event 0x%lx, which has %s counter",
				(uint64_t)info->output, (uint64_t)info->event,
				given ? "a" : "no");
	}
	return true;
}

void check_event_info(const void *subject)
{
	struct event_info infos[HARDWARE_EVENTS];

	(void)subject;
	for (uint32_t i = 0; i < HARDWARE_EVENTS; i++) {
		uint32_t cache = i - GENERAL_EVENTS;

		infos[i] = (struct event_info){
			i < GENERAL_EVENTS ?
				i + 1 :
				PMU_CACHE | cache / CACHE_CODES << 3 |
					cache % CACHE_CODES,
			.output = UINT32_MAX
		};
	}
	if (!agrees(infos, HARDWARE_EVENTS))
		return;
	call_returns("event_get_info with a flag", SBI_ERR_INVALID_PARAM,
		     ask_about((uintptr_t)infos, 1, 1));
	call_returns("event_get_info at a misaligned address",
		     SBI_ERR_INVALID_PARAM,
		     ask_about((uintptr_t)infos + 8, 1, 0));
	if (probe_map_guarded())
		call_returns("event_get_info in the SBI's own memory",
			     SBI_ERR_INVALID_ADDRESS,
			     ask_about(machine_facts.sbi_memory, 1, 0));
}

void check_firmware_event_info(const void *subject)
{
	struct event_info info = { PMU_FW_SET_TIMER, .output = UINT32_MAX };

	(void)subject;
	agrees(&info, 1);
}
