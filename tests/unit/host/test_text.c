/* Suggestions, words, paths and the wording of numbers. */
#include "support.h"

#include "base/intern.h"
#include "base/phrase.h"
#include "base/suggest.h"

static const char *suggestion(const char *name, const char *known)
{
	struct words words = support_words(known);

	return suggest(name, &words);
}

static void test_suggests_the_nearest_names(void **state)
{
	assert_string_equal(suggestion("verfiy", "record verify"),
			    ". Did you mean verify?");
	assert_string_equal(suggestion("MAIN", "rain main"),
			    ". Did you mean main?");
	assert_string_equal(suggestion("leaf", "leaf1 leaf1 leaf2 leaf3 leaf4"),
			    ". Did you mean leaf1 or leaf2 or leaf3?");
	assert_string_equal(suggestion("--stack", "--max-stack --cpu"),
			    ". Did you mean --max-stack?");
}

static void test_suggests_nothing_far(void **state)
{
	const char *huge = text_format("%200s", "x");

	assert_string_equal(suggestion("f", "g fib"), "");
	assert_string_equal(suggestion("profile", "record verify"), "");
	assert_string_equal(suggestion(huge, "x"), "");
}

static void test_quoting_undoes_splitting(void **state)
{
	struct words words = support_words(" a\\ b '' \"c'\\\"\\n\" '$d' ");
	struct words again = support_words(words_quote(&words));

	assert_string_equal(words_join(&words, "|"), "a b||c'\"\\n|$d");
	assert_string_equal(words_join(&again, "|"), words_join(&words, "|"));
	assert_false(words_split(&words, "'open"));
}

static void test_parts_of_paths(void **state)
{
	assert_string_equal(path_folder("a.d/b.tar.gz"), "a.d/");
	assert_string_equal(path_stem("a.d/b.tar.gz"), "b.tar");
	assert_string_equal(path_folder("b"), "");
	assert_string_equal(path_stem("a.d/.hidden"), ".hidden");
	assert_string_equal(path_extension("a.d/b"), "");
}

static void test_counts(void **state)
{
	assert_string_equal(phrase_count(999), "999");
	assert_string_equal(phrase_count(1000007), "1,000,007");
	assert_string_equal(phrase_count(UINT64_MAX),
			    "18,446,744,073,709,551,615");
	assert_string_equal(phrase_counted(1, "step"), "1 step");
	assert_string_equal(phrase_counted(0, "step"), "0 steps");
}

static void test_a_share_is_never_rounded_to_all_or_none(void **state)
{
	assert_string_equal(phrase_percent(5, 5), "100%");
	assert_string_equal(phrase_percent(99999, 100000), ">99.9%");
	assert_string_equal(phrase_percent(1, 3), "33.3%");
	assert_string_equal(phrase_percent(1, 100000), "<0.1%");
	assert_string_equal(phrase_percent(0, 5), "0%");
	assert_string_equal(phrase_percent(0, 0), "-");
}

static void test_names_are_made_safe(void **state)
{
	assert_string_equal(phrase_utf8("gr\xc3\xbcn"), "gr\xc3\xbcn");
	assert_string_equal(phrase_utf8("gr\xfcn"), "gr?n");
	assert_string_equal(phrase_printable("a\033[2J\n"), "a?[2J?");
}

static void test_tables_and_arrays_keep_their_order_as_they_grow(void **state)
{
	struct intern table = { 0 };
	struct numbers array = { 0 };

	assert_null(intern_find(&table, "0", 1));
	for (uint64_t i = 0; i < 1000; i++) {
		*intern_text_value(&table, phrase_count(i)) = i;
		*array_add(&array) += i;
	}
	for (uint64_t i = 0; i < 1000; i++) {
		assert_int_equal(intern_text(&table, phrase_count(i)), i);
		assert_int_equal(table.entry[i].value, i);
		assert_int_equal(array.item[i], i);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_suggests_the_nearest_names),
		cmocka_unit_test(test_suggests_nothing_far),
		cmocka_unit_test(test_quoting_undoes_splitting),
		cmocka_unit_test(test_parts_of_paths),
		cmocka_unit_test(test_counts),
		cmocka_unit_test(test_a_share_is_never_rounded_to_all_or_none),
		cmocka_unit_test(test_names_are_made_safe),
		cmocka_unit_test(
			test_tables_and_arrays_keep_their_order_as_they_grow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
