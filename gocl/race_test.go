//go:build race

package gocl_test

// raceAllocations allows for the race detector, under which a sync.Pool drops what it is given.
const raceAllocations = 4
