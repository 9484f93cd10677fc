/* The slicer keeps what the names that start with "root" need. */
#include "support.h"

#include "walker/slice.h"

#define SHIM "# 1 \"/shim/kernel.h\"\n"
#define TREE "# 1 \"/tree/asm/ptrace.h\"\n"

/* What is left, without line markers, and with one space for each gap. */
static const char *sliced(const char *source)
{
	char *text = text_format("%s", source);
	struct words left = { 0 };

	slice(text, "root", "/tree/");
	assert_int_equal(strlen(text), strlen(source));
	while (text) {
		char *line = strsep(&text, "\n");

		for (char *word = *line == '#' ? NULL : strtok(line, " "); word;
		     word = strtok(NULL, " "))
			words_add(&left, word);
	}
	return words_join(&left, " ");
}

/* `needed` must stay whole, and `unneeded` must go, before it or after it. */
static void check(const char *needed, const char *unneeded)
{
	assert_string_equal(sliced(text_format("%s %s", unneeded, needed)),
			    needed);
	assert_string_equal(sliced(text_format("%s %s", needed, unneeded)),
			    needed);
}

static void test_keeps_what_is_reached_through_calls(void **state)
{
	check("int c(void) { return 1; } int b(void) { return c(); } int root(void) { return b(); }",
	      "int d(void) { return b(); }");
	check("int a(void); int root_x(void) { return a(); } int a(void) { return root_x(); }",
	      "int not_root(void);");
}

static void test_what_is_cut_need_not_be_valid(void **state)
{
	check("int root;",
	      "static __init void f(unknown_t x) { @ asm volatile(\"}\" : '}'); }");
	check("int root;", "EXPORT_SYMBOL(f);");
}

static void test_follows_types(void **state)
{
	check("struct a { int x; }; typedef struct a a_t; a_t root;",
	      "struct b { struct a a; };");
	check("typedef int (*call)(int); call root;",
	      "typedef int (*other)(call);");
	check("struct __attribute__((packed)) a { int x; }; struct a root;",
	      "union __attribute__((packed)) b { int x; };");
	check("struct outer { struct inner { int x; } i; }; struct inner root;",
	      "struct other { int inner; };");
}

static void test_an_enum_is_kept_for_one_constant(void **state)
{
	check("enum { A = (1, 2), B }; int root = B;", "enum { C = B };");
	check("struct s { enum { A } kind; }; int root = A;", "enum e { D };");
}

static void test_tags_and_members_are_not_ordinary_names(void **state)
{
	check("struct x { int y; }; struct x root;", "int x;");
	check("int root(void) { return p->member + q.member; }", "int member;");
	check("char *root = \"name\";", "int name;");
}

static void test_each_declarator_declares(void **state)
{
	check("int a = 1, b[2] = { 1, 2 }, c; int *root = &c;", "int d = a;");
	check("int (f)(void); int root(void) { return f(); }", "int g(int f);");
	check("int a __attribute__((unused)); int *root = &a;",
	      "int b __attribute__((unused));");
}

static void test_a_bare_tag_always_stays(void **state)
{
	assert_string_equal(sliced("struct task; int x; int root;"),
			    "struct task; int root;");
}

static void test_the_tree_yields_to_the_shim(void **state)
{
	assert_string_equal(sliced(SHIM "int f(void);\n" TREE
					"long f(long); int g;\n" SHIM
					"int root = f + g;"),
			    "int f(void); int g; int root = f + g;");
}

static void test_a_default_of_the_shim_yields_to_the_tree(void **state)
{
	assert_string_equal(
		sliced(SHIM "__extension__ struct s { int a; };\n" TREE
			    "struct s { long b; };\n" SHIM "struct s root;"),
		"struct s { long b; }; struct s root;");
}

static void test_lines_keep_their_numbers(void **state)
{
	char text[] = "int\nx;\n# 7 \"a.c\"\nint root;\n";

	slice(text, "root", "/tree/");
	assert_string_equal(text, "   \n  \n# 7 \"a.c\"\nint root;\n");
}

/* A tree may be broken anywhere. The compiler will say so, not a crash of ours. */
/* Brackets that are left open would be refused, so a last line closes them. */
static void test_any_prefix_is_only_blanked(void **state)
{
	static const char pairs[] = "()[]{}";
	static const char whole[] = TREE
		"struct __attribute__((x)) s { enum e { A = (1) } m; } v[2] = { 0 }; char c = '\\'', *t = \"\\\"\"; typedef int (*root)(void); int (f)(int a) { return p->m; }";
	const char *closers = "";

	for (size_t size = 0; size < sizeof(whole); size++) {
		char *text = text_format("%.*s%s%s", (int)size, whole,
					 *closers ? "\n" : "", closers);
		const char *bracket = whole[size] ? strchr(pairs, whole[size]) :
						    NULL;

		slice(text, "root", "/tree/");
		for (size_t i = 0; i < size; i++)
			assert_true(text[i] == whole[i] || text[i] == ' ');
		if (bracket && (bracket - pairs) % 2)
			closers++;
		else if (bracket)
			closers = text_format("%c%s", bracket[1], closers);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_keeps_what_is_reached_through_calls),
		cmocka_unit_test(test_what_is_cut_need_not_be_valid),
		cmocka_unit_test(test_follows_types),
		cmocka_unit_test(test_an_enum_is_kept_for_one_constant),
		cmocka_unit_test(test_tags_and_members_are_not_ordinary_names),
		cmocka_unit_test(test_each_declarator_declares),
		cmocka_unit_test(test_a_bare_tag_always_stays),
		cmocka_unit_test(test_the_tree_yields_to_the_shim),
		cmocka_unit_test(test_a_default_of_the_shim_yields_to_the_tree),
		cmocka_unit_test(test_lines_keep_their_numbers),
		cmocka_unit_test(test_any_prefix_is_only_blanked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
