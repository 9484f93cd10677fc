/* Makes a walker file into a program for --walker-command. It has no stack window. */
#include <fwalk.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CAPACITY 127

/* NULL at the end of the input. */
static json_t *receive(void)
{
	static char *line;
	static size_t room;

	fflush(stdout);
	return getline(&line, &room, stdin) > 0 ? json_loads(line, 0, NULL) :
						  NULL;
}

static uint64_t number_of(const json_t *text)
{
	return strtoull(json_string_value(text), NULL, 16);
}

static int digit_of(char letter)
{
	return letter <= '9' ? letter - '0' : letter - 'a' + 10;
}

static bool ask(void *context, uint64_t address, void *buffer, size_t size)
{
	const char *hex;
	json_t *reply;

	printf("{\"read\": \"0x%" PRIx64 "\", \"size\": %zu}\n", address, size);
	reply = receive();
	hex = json_string_value(json_object_get(reply, "bytes"));
	for (size_t i = 0; hex && i < size; i++)
		((uint8_t *)buffer)[i] = (uint8_t)(digit_of(hex[2 * i]) * 16 +
						   digit_of(hex[2 * i + 1]));
	json_decref(reply);
	return hex;
}

static void walk(const json_t *message)
{
	struct fwalk_target target = { .memory.read = ask };
	struct fwalk_regs regs = { .pc = number_of(
					   json_object_get(message, "pc")) };
	uint64_t entry[CAPACITY];
	struct fwalk_chain chain = { entry, CAPACITY, 0 };
	enum fwalk_stop stop;

	for (size_t i = 0; i < FWALK_REGISTERS; i++)
		regs.reg[i] = number_of(
			json_array_get(json_object_get(message, "regs"), i));
	stop = fwalk_user_walk(&target, &regs, &chain);
	printf("{\"whole\": %s, \"chain\": [",
	       stop == FWALK_STOP_END ? "true" : "false");
	for (size_t i = 0; i < chain.count; i++)
		printf("%s\"0x%" PRIx64 "\"", i ? ", " : "", entry[i]);
	puts("]}");
}

int main(void)
{
	for (json_t *message; (message = receive()); json_decref(message))
		if (json_object_get(message, "regs"))
			walk(message);
	return 0;
}
