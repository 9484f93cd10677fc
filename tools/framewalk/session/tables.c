#include "session/tables.h"

/* The value of the run's boot argument "KEY=VALUE", or `otherwise`. */
static const char *boot_argument(const struct run *run, const char *key_is,
				 const char *otherwise)
{
	words_each(word, &run->boot_arguments)
		if (text_starts(word, key_is))
			otherwise = word + strlen(key_is);
	return otherwise;
}

/* If there can be no table, the firmware finds that too, and reports it. */
static void add_table(struct buffer *packed, const struct program *program,
		      const char *name, struct table_kind kind)
{
	struct bundle_table entry = { .file_size = program->image.size };
	char header[BUNDLE_TABLE_HEADER];
	struct table table;

	if (!table_get(&table, program, kind)) {
		snprintf(entry.walker, sizeof(entry.walker), "%s", name);
		entry.table.size = table.bytes.size;
		bundle_write_table_header(&entry, header);
		buffer_add(packed, header, sizeof(header));
		buffer_add(packed, table.bytes.bytes, table.bytes.size);
	}
	free(table.bytes.bytes);
}

bool tables_come_from_host(const struct run *run)
{
	const char *builder = run->options->tables;

	return !machine_is_replay(session_machine(run->options)) &&
	       (!builder || text_equal(builder, "host"));
}

struct words tables_wanted(const struct run *run)
{
	const char *mode = boot_argument(run, "mode=", "");
	char *rest = text_format("%s", boot_argument(run, "walkers=", "exact"));
	struct words names = { 0 };

	/* `run` walks only after a fault, which is too rare to prepare for. */
	if (!tables_come_from_host(run) || text_equal(mode, "run"))
		return names;
	for (const char *walker; (walker = strsep(&rest, ","));)
		if (table_is_for_walker(walker))
			words_add(&names, walker);
	if (text_equal(mode, "skid") ||
	    text_equal(boot_argument(run, "skid-policy=", ""), "corrected"))
		words_add(&names, BUNDLE_SKID_TABLE);
	return names;
}

struct table_kind tables_kind(const char *name)
{
	bool for_skid = text_equal(name, BUNDLE_SKID_TABLE);

	return (struct table_kind){ for_skid ? "exact" : name,
				    .with_flow_map = for_skid };
}

struct bundle_part tables_pack(const struct run *run, const struct run *task)
{
	struct words names = tables_wanted(run);
	struct buffer packed = { 0 };

	words_each(name, &names)
		add_table(&packed, task->program, name, tables_kind(name));
	free(names.word);
	return (struct bundle_part){ packed.bytes, packed.size };
}
