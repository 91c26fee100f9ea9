//go:build clblast

package main

func Example() {
	main()
	// Output:
	// [58 64 139 154]
}
