package main

func Example() {
	main()
	// Output:
	// 20 + 30 = 50
}
