// Recursion, closures, callbacks from native code, exceptions, regular
// expressions, JSON and number formatting.
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
function counter() { var n = 0; return function () { return ++n; }; }

var next = counter(), out = [fib(7), next() + next()];
out.push([5, 3, 9, 1].sort(function (a, b) { return a - b; }).join(""));
try {
	[1].forEach(function () { null.field; });
} catch (error) {
	out.push(error.name);
}
out.push("frame walk".replace(/(\w+) (\w+)/, "$2-$1"));
out.push(JSON.stringify(JSON.parse('{"a": [1, true]}')));
out.push(Math.sqrt(2).toFixed(4));
out.join(" ");
