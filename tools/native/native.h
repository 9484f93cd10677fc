/*
 * libfwalk, the truth and the judge, compiled for the host. Each build of them
 * serves one ISA and uses the same names, so native.mk hides all of its symbols
 * but one: this table of its functions.
 */
#ifndef NATIVE_H
#define NATIVE_H

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/fwalk/fwalk_sframe.h"
#include "lib/fwalk/insn.h"
#include "lib/judge/coverage.h"
#include "lib/judge/judge.h"
#include "lib/log/log_writer.h"

/* The truth and the judge need the last four, as they do in the firmware. */
/* clang-format off */
#define NATIVE_FUNCTIONS(each) \
	each(fwalk_program_from_elf) each(fwalk_table_build) each(fwalk_exact) \
	each(fwalk_table_size) each(fwalk_table_load) each(fwalk_error_text) \
	each(fwalk_table_add_flow_map) each(fwalk_flow_map_load) \
	each(fwalk_frame) each(fwalk_linux_2024) each(fwalk_exact_extras) \
	each(fwalk_cache_clear) each(fwalk_stop_name) each(fwalk_decode_in) \
	each(coverage_visit) each(coverage_log) \
	each(scores_open) each(scores_add) each(scores_add_unjudged) each(scores_log) \
	each(truth_open) each(truth_follow) \
	each(judge_open) each(judge_step) each(judge_walks) each(judge_log) \
	each(pool_init) each(report_init) each(log_open) each(log_flush)
#define NATIVE_SFRAME_FUNCTIONS(each) \
	each(fwalk_sframe_load) each(fwalk_sframe_walk) each(fwalk_sframe_find) \
	each(fwalk_sframe_write) each(fwalk_sframe_obstacle)
/* clang-format on */

#define NATIVE_MEMBER(name) __typeof__(name) *(name);

struct native {
	NATIVE_FUNCTIONS(NATIVE_MEMBER)
	fwalk_walker *older_linux; /* linux-2019 or linux-2023 */
	NATIVE_SFRAME_FUNCTIONS(NATIVE_MEMBER) /* NULL for riscv64 */
};

extern const struct native native_riscv64, native_s390x;

#endif
