/* Verdicts, and the sites that collect them. */
#include "support.h"

#include "lib/judge/sites.h"

#define CAPACITY 5

static enum verdict judge(uint64_t *chain, size_t count, const uint64_t *truth,
			  size_t depth)
{
	static struct census census;
	struct fwalk_chain walked = { chain, CAPACITY, count };
	enum verdict plain = verdict_of(
		&walked, &(struct truth_chain){ truth, depth, NULL });

	/* The census only saves time. */
	memset(&census, 0, sizeof(census));
	for (size_t i = 1; i < depth; i++)
		++census.tally[census_hash(truth[i])];
	assert_int_equal(
		verdict_of(&walked,
			   &(struct truth_chain){ truth, depth, &census }),
		plain);
	return plain;
}

#define SHORT LIST(10, 20, 30)
#define DEEP LIST(10, 20, 20, 20, 20, 20, 30, 40)

static void verdicts_on_a_short_truth(void **state)
{
	assert_int_equal(judge(SHORT, SHORT), VERDICT_EXACT);
	assert_int_equal(judge(LIST(10, 20), SHORT), VERDICT_TRUNCATED);
	assert_int_equal(judge((uint64_t[1]){ 0 }, 0, SHORT),
			 VERDICT_TRUNCATED);
	assert_int_equal(judge(LIST(10, 30), SHORT), VERDICT_MISSING);
	assert_int_equal(judge(LIST(20), SHORT), VERDICT_MISSING);
	assert_int_equal(judge(LIST(10, 20, 30, 0), SHORT), VERDICT_EXTRA);
	assert_int_equal(judge(LIST(10, 10, 20, 8, 30), SHORT), VERDICT_EXTRA);
	assert_int_equal(judge(LIST(10, 30, 20), SHORT), VERDICT_WRONG);
	assert_int_equal(judge(LIST(10, 8, 30), SHORT), VERDICT_WRONG);
}

static void only_exact_is_against_the_cut_truth(void **state)
{
	assert_int_equal(judge(LIST(10, 20, 20, 20, 20), DEEP), VERDICT_EXACT);
	assert_int_equal(judge(LIST(10, 20, 20, 20), DEEP), VERDICT_TRUNCATED);
	assert_int_equal(judge(LIST(10, 20, 20, 30, 40), DEEP),
			 VERDICT_MISSING);
	assert_int_equal(judge(LIST(10, 8, 20, 20, 20), DEEP), VERDICT_WRONG);
}

static void fail_at(struct sites *sites, uint64_t pc, uint64_t step)
{
	uint64_t chain[CAPACITY] = { pc, step };
	struct walk walk = { VERDICT_WRONG,
			     step % 2 ? FWALK_STOP_END : FWALK_STOP_FULL,
			     { chain, CAPACITY, 2 },
			     { 0 } };

	sites_add(sites,
		  (struct sites_step){ .number = step,
				       .position = POSITION_BODY },
		  &walk, &(struct truth_chain){ LIST(pc, 2), NULL });
}

static void the_worst_sites_keep_examples(void **state)
{
	static struct sites sites = { .max_examples = 2 };
	uint64_t step = 0;
	const char *log;

	/* The worst come last, and one shares a bucket with the first. */
	for (uint64_t count = 1; count <= 4; count++)
		for (uint64_t i = 0; i < count; i++)
			fail_at(&sites,
				count < 4 ? 2 * count : 2 + 2 * SITES_BUCKETS,
				step++);
	sites_log(&sites, "w", 0);
	log = support_log();

	assert_int_equal(sites.count, 4);
	assert_non_null(strstr(
		log,
		"pc=0x4 count=2 truncated=0 missing=0 extra=0 wrong=2 crashed=0 silent=1 body=2 first=1 position=body *"));
	assert_non_null(strstr(
		log,
		"wrong=3 crashed=0 silent=2 body=3 first=3 position=body step=4 verdict=wrong stop=full chain=0x6,0x4 truth=0x6,0x2 depth=2 *"));
	assert_non_null(strstr(
		log,
		"wrong=4 crashed=0 silent=2 body=4 first=6 position=body step=8 "));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(verdicts_on_a_short_truth),
		TEST(only_exact_is_against_the_cut_truth),
		TEST(the_worst_sites_keep_examples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
