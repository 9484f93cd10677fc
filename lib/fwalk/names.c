/* Words for stop reasons and errors. */
#include "fwalk.h"

const char *fwalk_stop_name(enum fwalk_stop stop)
{
	static const char names[FWALK_STOP_COUNT][16] = {
		[FWALK_STOP_END] = "end",
		[FWALK_STOP_FULL] = "full",
		[FWALK_STOP_UNSTATED] = "unstated",
		[FWALK_STOP_UNREADABLE] = "unreadable",
		[FWALK_STOP_OFF_STACK] = "off-stack",
		[FWALK_STOP_MISALIGNED] = "misaligned",
		[FWALK_STOP_BACKWARD] = "backward",
		[FWALK_STOP_BAD_ADDRESS] = "bad-address",
		[FWALK_STOP_NO_RULE] = "no-rule",
		[FWALK_STOP_UNSUPPORTED] = "unsupported",
		[FWALK_STOP_LOST_REGISTER] = "lost-register",
		[FWALK_STOP_UNSURE] = "unsure",
	};

	return (unsigned int)stop < FWALK_STOP_COUNT ? names[stop] : "unknown";
}

const char *fwalk_error_text(enum fwalk_error error)
{
	static const char texts[FWALK_ERROR_COUNT][48] = {
		[FWALK_OK] = "no error",
		[FWALK_ERROR_NO_ROOM] = "the arena is too small",
		[FWALK_ERROR_BAD_ELF] =
			"the ELF file is damaged, or for another ISA",
		[FWALK_ERROR_NO_CODE] = "the program has no code",
		[FWALK_ERROR_TOO_LARGE] =
			"the program is beyond the table's limits",
		[FWALK_ERROR_BAD_TABLE] =
			"the table is damaged, or is no table",
		[FWALK_ERROR_OTHER_VERSION] =
			"the table has another version of the format",
		[FWALK_ERROR_OTHER_ISA] = "the table is for another ISA",
		[FWALK_ERROR_OTHER_CODE] = "the table is for other code",
		[FWALK_ERROR_NO_FLOW_MAP] = "the table has no flow map",
	};

	return (unsigned int)error < FWALK_ERROR_COUNT ? texts[error] :
							 "unknown error";
}
