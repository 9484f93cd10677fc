/* The service-call logical processor: our console, and the size of memory. */
#ifndef SCLP_H
#define SCLP_H

#include <stddef.h>
#include <stdint.h>

#define SCLP_MAX_WRITE 4082

/* 0 if the SCLP does not say. */
uint64_t sclp_memory_size(void);

void sclp_open_console(void);
void sclp_write(const char *text, size_t size);

/* Returns how much input there was. `*text` is good until the next request. */
size_t sclp_read(const char **text);

#endif
