// A dynamic program with long names, classes, a lazy call and a fault.
#include <stdlib.h>

template <class, class> struct a_rather_long_pair_of_types {};

struct shape {
	long sides;
};

template <class Tag> class square : public shape {
	long width;

public:
	square(long given) : shape{ 4 }, width(given) {}
	long around(const long &scale) { return sides * width * scale; }
};

const char *digits = "3";

int main()
{
	using inner = a_rather_long_pair_of_types<unsigned long, long double>;
	using outer = a_rather_long_pair_of_types<inner, inner>;
	square<a_rather_long_pair_of_types<outer, outer>> box(atol(digits));

	return *(int *)box.around(0);
}
