/* The SBI's remote fences must drop a hart's old translation of a page. */
#include "lib/base/bytes.h"
#include "lib/bringup/partner.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/user.h"

struct fence {
	const char *name;
	uint64_t function, start, size;
};

struct remote_fence {
	const struct fence *fence;
	bool from_other, to_other;
};

/* Every space has ASID 0. */
static void call_fence(void *argument)
{
	const struct remote_fence *remote = argument;
	const struct fence *fence = remote->fence;

	call_succeeds(fence->name,
		      hardware_call(SBI_EXT_RFENCE, fence->function, 1,
				    remote->to_other ? partner.id :
						       partner.own_id,
				    fence->start, fence->size, 0)
			      .error);
}

static void send_fence(void *remote)
{
	partner_or_self(((struct remote_fence *)remote)->from_other, call_fence,
			remote);
}

#define FENCES(name, function)                                            \
	{ name " of the page", function, USER_MOVING, MMU_PAGE },         \
		{ name " of two pages", function, USER_MOVING - MMU_PAGE, \
		  2 * MMU_PAGE },                                         \
		{ name " of a gigabyte", function, USER_CODE, 1 << 30 },  \
		{ name " with size 0", function, 0, 0 },                  \
	{                                                                 \
		name " with size -1", function, 0, UINT64_MAX             \
	}

static void check_fences(bool other)
{
	static const struct fence fences[] = {
		FENCES("remote_sfence_vma", RFENCE_SFENCE_VMA),
		FENCES("remote_sfence_vma_asid", RFENCE_SFENCE_VMA_ASID),
	};
	bool reversed = other && machine_partner_sends();
	struct remote_fence remote = { fences, reversed, other && !reversed };

	if (!call_need(SBI_EXT_RFENCE, "RFENCE") || (other && !partner_start()))
		return;
	while (remote.fence < fences + COUNT_OF(fences) &&
	       check_fence(remote.fence->name, remote.to_other, send_fence,
			   &remote))
		remote.fence++;
}

void check_own_fence(const void *subject)
{
	(void)subject;
	check_fences(false);
}

void check_other_fence(const void *subject)
{
	(void)subject;
	check_fences(true);
}
