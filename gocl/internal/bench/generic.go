package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"
)

// check panics, as all of this program does on failure, since it would otherwise be half error handling.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// try turns a panic back into an error.
func try(work func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	work()
	return nil
}

// concurrently does work n times, each on a goroutine of its own.
func concurrently(n int, work func(i int)) {
	check(cmp.Or(parallel.Times(n, func(i int) error { return try(func() { work(i) }) })...))
}

func either[T any](condition bool, yes, no T) T { return lo.Ternary(condition, yes, no) }

func product(dims []int) int { return lo.Product(dims) }

func mapped[T, U any](s []T, f func(T) U) []U {
	return lo.Map(s, func(element T, _ int) U { return f(element) })
}

func joined[T any](s []T, separator string, text func(T) string) string {
	return strings.Join(mapped(s, text), separator)
}
