/* What the log's writer and reader share: see docs/reference/log.md. */
#ifndef LOG_FORMAT_H
#define LOG_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define LOG_FORMAT 1
#define LOG_PREFIX "fw "

/* Sent to the firmware's console, this byte asks it to end the run. */
#define LOG_STOP_REQUEST 'q'

/* The limits of the boot arguments. */
#define LOG_MAX_STACK 4096
#define LOG_MAX_STACK_COPY 65528 /* perf's */
#define LOG_VISITS 64 /* the most pcs in a `visits` record */
#define LOG_MAX_SKIDS 32
#define LOG_MAX_RANGES 24 /* in only-code */

/* CRC-32 as in zlib: start with 0, and pass each result to the next call. */
static inline uint32_t log_crc(uint32_t crc, const char *bytes, size_t size)
{
	static const uint32_t nibble[16] = {
		0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac,
		0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
		0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
		0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
	};

	crc = ~crc;
	for (size_t i = 0; i < size; i++) {
		crc ^= (uint8_t)bytes[i];
		crc = (crc >> 4) ^ nibble[crc & 15];
		crc = (crc >> 4) ^ nibble[crc & 15];
	}
	return ~crc;
}

/* A `module` record's `head`: of the part that has the headers and the build id. */
static inline uint32_t log_module_head(const void *file, size_t size)
{
	return log_crc(0, file, size < 1024 ? size : 1024);
}

#endif
