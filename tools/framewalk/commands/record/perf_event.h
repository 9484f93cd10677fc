/* What the two files that write perf.data share. */
#pragma once

#include <linux/perf_event.h>

#include "commands/record/perf_data.h"

struct thread_id {
	uint32_t pid;
	uint32_t tid;
};

/* From perf_data.c. `text`, unless NULL, follows the body. */
void perf_event_write(FILE *stream, struct perf_event_header header,
		      const void *body, size_t size, const char *text);

/* From perf_maps.c. Each describes its subject to perf, unless that has been done. */
struct thread_id perf_maps_thread(struct perf_data *file, size_t task,
				  uint64_t thread);
void perf_maps_layout(struct perf_data *file, size_t task,
		      const struct symbols *symbols);

/* The vDSO is mapped, and copied, only once a sample has an address in it. */
void perf_maps_vdso(struct perf_data *file, const struct sample *sample,
		    uint64_t address);
void perf_maps_kernel(struct perf_data *file, struct symbols *kernel);

void perf_maps_build_ids(const struct perf_data *file, FILE *stream);
