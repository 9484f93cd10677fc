#include "walker/host/pipe_messages.h"

#include "base/emit.h"
#include "base/phrase.h"
#include "recording_format.h"
#include "tools/native/native.h"

#define LONGEST_READ (1 << 20)

static const char digits[] = "0123456789abcdef";

static void add_text(struct buffer *text, const char *more)
{
	buffer_add(text, more, strlen(more));
}

/* A walk has 34 of these, and jansson would double the time of a fast walker. */
static void add_address(struct buffer *text, const char *before,
			uint64_t address)
{
	char quoted[sizeof("\"0x\"") + 16], *at = quoted + sizeof(quoted);

	*--at = '"';
	do
		*--at = digits[address % 16];
	while (address /= 16);
	add_text(text, before);
	add_text(text, "\"0x");
	buffer_add(text, at, (size_t)(quoted + sizeof(quoted) - at));
}

void pipe_add_hex(struct buffer *text, const void *bytes, size_t size)
{
	char hex[2 * EVENT_PAGE];

	for (const uint8_t *at = bytes; size;) {
		size_t span = smaller(size, EVENT_PAGE);

		for (size_t i = 0; i < span; i++, at++) {
			hex[2 * i] = digits[*at / 16];
			hex[2 * i + 1] = digits[*at % 16];
		}
		buffer_add(text, hex, 2 * span);
		size -= span;
	}
}

/* Adds as much as can be read, and returns its size. */
static size_t add_memory(struct buffer *text, const struct snapshot *snapshot,
			 uint64_t address, size_t size)
{
	uint8_t bytes[EVENT_PAGE];
	size_t done = 0;

	while (done < size) {
		size_t span =
			smaller(size - done,
				EVENT_PAGE - (address + done) % EVENT_PAGE);

		if (!space_read((void *)&snapshot->space, address + done, bytes,
				span))
			break;
		pipe_add_hex(text, bytes, span);
		done += span;
	}
	return done;
}

void pipe_add_modules(struct buffer *text, const struct snapshot *snapshot,
		      size_t max_stack)
{
	json_t *message = json_object();
	char *line;

	emit_text(message, "type", "modules");
	emit_text(message, "arch", snapshot->isa->name);
	array_each(module, &snapshot->modules) {
		json_t *json = emit_element(message, "modules");

		emit_text(json, "path", module->file->path);
		emit_address(json, "bias", module->bias);
		emit_address(json, "start", module->start);
		emit_address(json, "end", module->end);
		emit_text(json, "name", module->file->name);
	}
	emit_number(message, "max_stack", max_stack);
	line = json_dumps(message, 0);
	add_text(text, line);
	add_text(text, "\n");
	free(line);
	json_decref(message);
}

void pipe_add_walk(struct buffer *text, const struct snapshot *snapshot,
		   size_t stack_size)
{
	char head[128];

	snprintf(head, sizeof(head),
		 "{\"type\": \"walk\", \"step\": %" PRIu64
		 ", \"thread\": %" PRIu64 ", \"pc\": ",
		 snapshot->step, snapshot->thread);
	add_address(text, head, snapshot->regs.pc);
	for (size_t i = 0; i < FWALK_REGISTERS; i++)
		add_address(text, i ? ", " : ", \"regs\": [",
			    snapshot->regs.reg[i]);
	add_address(text,
		    "], \"stack\": {\"address\": ", snapshot_sp(snapshot));
	add_text(text, ", \"bytes\": \"");
	add_memory(text, snapshot, snapshot_sp(snapshot), stack_size);
	add_text(text, "\"}}\n");
}

void pipe_add_memory(struct buffer *text, const struct snapshot *snapshot,
		     uint64_t address, size_t size)
{
	size_t start;

	add_text(text, "{\"type\": \"memory\", \"bytes\": ");
	start = text->size;
	add_text(text, "\"");
	if (add_memory(text, snapshot, address, size) == size) {
		add_text(text, "\"}\n");
	} else {
		text->size = start;
		add_text(text, "null}\n");
	}
}

/* Many libraries write null for a member that is not set. */
static bool has(const json_t *json, const char *key)
{
	const json_t *value = json_object_get(json, key);

	return value && !json_is_null(value);
}

static bool parse_address(const json_t *json, uint64_t *address)
{
	const char *text = json_string_value(json);
	size_t length;

	if (!text || !text_starts(text, "0x"))
		return false;
	length = strspn(text + 2, "0123456789abcdefABCDEF");
	*address = strtoull(text + 2, NULL, 16);
	return length && length <= 16 && !text[2 + length];
}

static const char *parse_read(struct pipe_reply *reply, const json_t *json)
{
	const json_t *size = json_object_get(json, "size");

	reply->is_read = true;
	reply->size = (uint64_t)json_integer_value(size);
	if (!parse_address(json_object_get(json, "read"), &reply->address))
		return "its \"read\" is not a string such as \"0x1f0\"";
	if (!json_is_integer(size) || reply->size > LONGEST_READ)
		return "its \"size\" is not a number from 0 to 1048576";
	return NULL;
}

/* Only "whole" can claim a chain. A reason that we do not know is no reason. */
static enum fwalk_stop parse_stop(const json_t *json, const struct isa *isa)
{
	const char *name = json_string_value(json_object_get(json, "stop"));

	if (json_is_true(json_object_get(json, "whole")))
		return FWALK_STOP_END;
	for (enum fwalk_stop stop = FWALK_STOP_END + 1;
	     name && stop < FWALK_STOP_COUNT; stop++)
		if (text_equal(name, isa->native->fwalk_stop_name(stop)))
			return stop;
	return FWALK_STOP_UNSTATED;
}

static const char *parse_chain(struct walk *walk, const json_t *json,
			       const struct isa *isa)
{
	const json_t *chain = json_object_get(json, "chain");

	if (!json_is_array(chain))
		return "it wrote a line with no \"read\" and no \"chain\" array";
	if (has(json, "whole") &&
	    !json_is_boolean(json_object_get(json, "whole")))
		return "its \"whole\" is neither true nor false";
	walk->stop = parse_stop(json, isa);
	for (size_t i = 0; i < json_array_size(chain); i++) {
		uint64_t address;

		if (!parse_address(json_array_get(chain, i), &address))
			return "an entry of its \"chain\" is not a string such as \"0x1f0\"";
		if (!fwalk_chain_add(&walk->chain, address))
			walk->stop = FWALK_STOP_FULL;
	}
	return NULL;
}

const char *pipe_parse_reply(struct pipe_reply *reply, struct walk *walk,
			     const struct buffer *line, const struct isa *isa)
{
	json_t *json = json_loadb(line->bytes, line->size, 0, NULL);
	const char *version =
		json_string_value(json_object_get(json, "version"));
	const char *problem;

	*reply = (struct pipe_reply){ 0 };
	if (version)
		reply->version = phrase("%.80s", version);
	if (!json_is_object(json))
		problem = "it wrote a line that is no JSON object";
	else if (has(json, "read"))
		problem = parse_read(reply, json);
	else
		problem = parse_chain(walk, json, isa);
	json_decref(json);
	return problem;
}
