/*
 * Writing the log. There is one log, so its state is global. A record is
 * log_begin(), any number of fields, and log_end().
 */
#ifndef LOG_WRITER_H
#define LOG_WRITER_H

#include "log_format.h"

/* The most that a sink is given at once. It fits one SCLP request. */
#define LOG_CHUNK 4000

/* Carries text to the host. text[size] is a zero byte. */
typedef void log_sink(const char *text, size_t size);

/* Starts a log, whose next record has the number 0. */
void log_open(log_sink *sink);

void log_begin(const char *type);
void log_put_number(const char *key, uint64_t value);
void log_put_address(const char *key, uint64_t value);
void log_put_list(const char *key, const uint64_t *values, size_t count);
void log_put_word(const char *key, const char *word);
void log_put_bytes(const char *key, const void *bytes, size_t size);
void log_put_text(const char *key, const char *text);
void log_put_task(uint64_t number); /* task=N, unless it is the first task */
void log_put_thread(int id); /* thread=ID, likewise */
void log_put_layout(uint64_t number); /* a view's module_version, unless 0 */
void log_end(void);

/* Records wait in a buffer until it is full, or until this is called. */
void log_flush(void);

#endif
