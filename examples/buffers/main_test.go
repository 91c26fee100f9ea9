package main

func Example() {
	main()
	// Output:
	// 1048576 sums, from 0.0 to 1572862.5
}
