//go:build !race

package gocl_test

const raceAllocations = 0
