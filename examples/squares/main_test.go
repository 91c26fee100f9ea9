package main

func Example() {
	main()
	// Output:
	// [0.25 2.25 1 4]
}
