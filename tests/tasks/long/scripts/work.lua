-- Calls, sorting, patterns, errors and coroutines, without end.
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
while true do
	local words = {}
	for i = 1, 500 do words[i] = ("%dx%.2f"):format(i * 7919 % 1009, i / 3) end
	table.sort(words, function(a, b) return a > b end)
	table.concat(words, ","):gsub("%d+", function(n) return n + fib(3) end)
	pcall(error, "caught")
	for _ in coroutine.wrap(function() coroutine.yield(fib(12)) end) do end
	load("return " .. fib(9))()
end
