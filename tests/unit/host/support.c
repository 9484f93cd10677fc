#include "support.h"

#include <sanitizer/asan_interface.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREFIX "framewalk: "

static int child_errors[2];
static pid_t child;

/* The command frees only what grows with a run. */
const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

bool support_fork(void)
{
	assert_int_equal(pipe(child_errors), 0);
	fflush(NULL);
	child = fork();
	if (!child)
		dup2(child_errors[1], STDERR_FILENO);
	close(child_errors[1]);
	return !child;
}

const char *support_refusal(void)
{
	struct buffer errors = { 0 };
	int status;

	while (buffer_read(&errors, child_errors[0]) > 0)
		;
	close(child_errors[0]);
	waitpid(child, &status, 0);
	assert_true(WIFEXITED(status));
	assert_int_equal(WEXITSTATUS(status), STATUS_BAD_INPUT);
	assert_true(text_starts(errors.bytes, PREFIX));
	return text_before(errors.bytes + strlen(PREFIX), "\n");
}

struct words support_words(const char *line)
{
	struct words words = { 0 };

	assert_true(words_split(&words, line));
	return words;
}

char *support_line(uint64_t number, const char *text)
{
	char *body = text_format(LOG_PREFIX "%" PRIu64 " %s", number, text);

	return text_format("%s *%08x\n", body, log_crc(0, body, strlen(body)));
}

const struct log_record *support_record(const char *text)
{
	struct log_record *record = zeroed(1, sizeof(*record));
	char *line = support_line(1, text);

	assert_int_equal(log_parse_line(line, strlen(line), record),
			 LOG_RECORD);
	return record;
}

const char *support_json_text(const json_t *json)
{
	char *text = json_dumps(json, 0);

	for (char *quote = text; (quote = strchr(quote, '"'));)
		*quote = '\'';
	return text;
}
