#include "command_table.h"

extern const struct command build_command, run_command, verify_command,
	record_command, trace_command, skid_command, explain_command,
	bringup_command, image_command, decode_command, table_command,
	bench_command, replay_command, check_command;

const struct command *const command_table[] = {
	&build_command,	 &run_command,	   &verify_command,
	&replay_command, &record_command,  &trace_command,
	&skid_command,	 &explain_command, &bringup_command,
	&image_command,	 &decode_command,  &table_command,
	&check_command,	 &bench_command,   NULL,
};
