int cleaned;

struct guard {
	~guard() { cleaned++; }
};

void fail()
{
	throw 7;
}

void work()
{
	guard held;

	fail();
}

int main()
{
	try {
		work();
	} catch (int code) {
		return code + cleaned - 8;
	}
}
