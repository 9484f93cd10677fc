// Goroutines that talk over channels, outgrow their stacks, sleep, panic and recover.
package main

import (
	"os"
	"runtime"
	"time"
)

//go:noinline
func depth(n int) int {
	var padding [16]int
	padding[n%16] = n
	if n == 0 {
		runtime.Gosched()
		return 0
	}
	return depth(n-1) + padding[n%16]
}

//go:noinline
func load(pointer *int) (value int) {
	defer func() {
		if recover() != nil {
			value = -1
		}
	}()
	return *pointer
}

func main() {
	sums := make(chan int)
	for i := 1; i <= 3; i++ {
		go func(n int) {
			// So the goroutines run on several threads.
			if n == 2 {
				runtime.LockOSThread()
			}
			sum := depth(20 * n)
			time.Sleep(time.Duration(n) * 50 * time.Millisecond)
			sums <- sum
		}(i)
	}
	for i := 0; i < 3; i++ {
		println("sum", <-sums)
	}
	println("recovered", load(nil))
	os.Stdout.WriteString("done\n")
	os.Exit(5)
}
