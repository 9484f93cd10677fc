#include "session/tables.h"

#include "program/table.h"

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

static bool wants_tables(const struct run *run)
{
	const struct machine *machine = session_machine(run->options);
	const char *builder = run->options->tables;
	bool is_replay = machine->gives_log && !machine->is_live;

	/* `run` walks only after a fault, which is too rare to prepare for. */
	return !is_replay &&
	       !text_equal(boot_argument(run, "mode=", ""), "run") &&
	       (!builder || text_equal(builder, "host"));
}

struct bundle_part tables_pack(const struct run *run, const struct run *task)
{
	char *walkers, *rest;
	struct buffer packed = { 0 };

	if (!wants_tables(run))
		return (struct bundle_part){ 0 };
	rest = walkers =
		text_format("%s", boot_argument(run, "walkers=", "exact"));
	for (const char *walker; (walker = strsep(&rest, ","));)
		if (table_is_for_walker(walker))
			add_table(&packed, task->program, walker,
				  (struct table_kind){ walker, false });
	if (text_equal(boot_argument(run, "mode=", ""), "skid") ||
	    text_equal(boot_argument(run, "skid-policy=", ""), "corrected"))
		add_table(&packed, task->program, BUNDLE_SKID_TABLE,
			  (struct table_kind){ "exact", true });
	free(walkers);
	return (struct bundle_part){ packed.bytes, packed.size };
}
