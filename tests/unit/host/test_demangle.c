#include "support.h"

#include "program/demangle.h"

static void test_parameters_and_return_types_are_left_out(void **state)
{
	static const char *const cases[][2] = {
		{ "_ZNK5shape4areaEv", "shape::area" },
		{ "_Z3maxIiET_S0_S0_", "max<int>" },
		{ "_Z4callPFviE", "call" },
		{ "_Znwm", "operator new" },
		{ "_ZN1aclEi", "a::operator()" },
		{ "_ZltIiEbRK1aIT_ES4_", "operator< <int>" },
		{ "_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)::f" },
		{ "_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()" },
		{ "_ZL7descendib.cold", "descend.cold" },
		{ "_ZdlPv@plt", "operator delete@plt" },
		{ "_Znot mangled", "_Znot mangled" },
		{ "main", "main" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(demangle(cases[i][0]), cases[i][1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_parameters_and_return_types_are_left_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
