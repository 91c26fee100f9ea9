package main

func Example() {
	main()
	// Output:
	// 1.0 from the star, 0 degrees from the start
	// 4.0 from the star, 45 degrees from the start
}
