/* The service-call logical processor: events, and the size of memory. */
#ifndef SCLP_H
#define SCLP_H

#include <stddef.h>
#include <stdint.h>

#define SCLP_MAX_EVENT 4082

#define SCLP_MASK(type) (0x80000000u >> ((type)-1))

/* The most that the machine can have, standby storage too; 0 if it does not say. */
uint64_t sclp_memory_size(void);

/* The bits that say which commands it has; 0 if it does not say. */
uint64_t sclp_facilities(void);

/* Says which types of event we will read and write. Returns those it takes. */
uint32_t sclp_subscribe(uint32_t read_mask, uint32_t write_mask);

void sclp_write_event(uint8_t type, const void *data, size_t size);

/* Returns 0 if none is waiting. `*data` is good until the next request. */
size_t sclp_read_event(uint8_t type, const uint8_t **data);

#endif
