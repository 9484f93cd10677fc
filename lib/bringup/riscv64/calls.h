/* The numbers of the SBI's errors, and of its calls for timers and harts. */
#ifndef CALLS_H
#define CALLS_H

#include "lib/bringup/riscv64/hardware.h"

#define SBI_SUCCESS 0
#define SBI_ERR_NOT_SUPPORTED (-2)
#define SBI_ERR_INVALID_PARAM (-3)
#define SBI_ERR_INVALID_ADDRESS (-5)
#define SBI_ERR_ALREADY_AVAILABLE (-6)
#define SBI_ERR_ALREADY_STARTED (-7)
#define SBI_ERR_ALREADY_STOPPED (-8)
#define SBI_ERR_NO_SHMEM (-9)

#define SBI_EXT_HSM 0x48534d
#define SBI_EXT_IPI 0x735049
#define SBI_EXT_RFENCE 0x52464e43
#define SBI_EXT_SSE 0x535345

#define TIME_SET_TIMER 0
#define TIME_NEVER UINT64_MAX

#define IPI_SEND 0

enum {
	HSM_HART_START,
	HSM_HART_STOP,
	HSM_HART_GET_STATUS,
	HSM_HART_SUSPEND,
};

#define HSM_STARTED 0
#define HSM_STOPPED 1
#define HSM_SUSPENDED 4

#define HSM_RETENTIVE 0
#define HSM_NON_RETENTIVE 0x80000000

enum {
	RFENCE_FENCE_I,
	RFENCE_SFENCE_VMA,
	RFENCE_SFENCE_VMA_ASID,
	RFENCE_HFENCE_GVMA_VMID,
	RFENCE_HFENCE_GVMA,
	RFENCE_HFENCE_VVMA_ASID,
	RFENCE_HFENCE_VVMA,
};

#define ALL_HARTS UINT64_MAX /* as a hart_mask_base */
#define NO_SUCH_HART 0x100000

/* Fails the check unless the error is the expected one, and says whether it is. */
bool call_returns(const char *call, int64_t expected, int64_t seen);

static inline bool call_succeeds(const char *call, int64_t seen)
{
	return call_returns(call, SBI_SUCCESS, seen);
}

/* These skip the check if the SBI lacks the extension, or is older. */
bool call_need(uint64_t extension, const char *name);
bool call_need_version(uint64_t major);

#endif
