package main

import (
	"fmt"
	"math"
	"strings"
)

// A report is one run, as -json writes it.
type report struct {
	Device   string   `json:"device"`
	Driver   string   `json:"driver"`
	Cores    int      `json:"cores"`
	Go       string   `json:"go"`
	PyOpenCL string   `json:"pyopencl,omitempty"`
	Results  []result `json:"results"`
}

// A result holds median seconds a call; zero stands for a contender that did not run.
type result struct {
	Name          string  `json:"name"`
	Title         string  `json:"title"`
	Gocl          float64 `json:"gocl"`
	Plain         float64 `json:"plain,omitempty"`
	PyOpenCL      float64 `json:"pyopencl,omitempty"`
	Reference     float64 `json:"reference,omitempty"`
	ReferenceName string  `json:"referenceName,omitempty"`
	Allocs        float64 `json:"allocs"`
	AllocBytes    float64 `json:"allocBytes"`
	Rounds        int     `json:"rounds"`
	Target        string  `json:"target,omitempty"`
	Met           bool    `json:"met"`
}

func newResult(t trial, r row, goal target) result {
	res := result{
		Name: t.name, Title: t.title, Rounds: len(r.gocl.samples),
		Gocl: r.gocl.seconds(), Plain: r.plain.seconds(), PyOpenCL: r.pyopencl.seconds(),
		Allocs: math.Round(r.gocl.allocs), AllocBytes: math.Round(r.gocl.bytes),
	}
	if r.variant != "" {
		res.Name += "/" + strings.ReplaceAll(r.variant, " ", "-")
		res.Title += ", " + r.variant
	}
	for _, other := range r.references {
		if res.Reference == 0 || other.seconds() < res.Reference {
			res.Reference, res.ReferenceName = other.seconds(), other.name
		}
	}
	if goal != nil {
		res.Target, res.Met = goal(res)
	}
	return res
}

// speedup is how many times faster than plain gocl is.
func (r result) speedup() float64 { return r.Plain / r.Gocl }

// A target words a row's goal and says whether a result meets it.
type target func(result) (text string, met bool)

const (
	microsecond = 1e-6
	millisecond = 1e-3
)

func timesPlain(speedup float64) target {
	return func(r result) (string, bool) { return fmt.Sprintf("%g× plain", speedup), r.speedup() >= speedup }
}

func atMost(seconds float64) target {
	return func(r result) (string, bool) { return formatSeconds(seconds), r.Gocl <= seconds }
}

func withinReference(factor float64) target {
	return func(r result) (string, bool) {
		return fmt.Sprintf("within %g× of %s", factor, r.ReferenceName), r.Gocl <= factor*r.Reference
	}
}

func nearReference(r result) (string, bool) {
	return "10 µs more than " + r.ReferenceName, r.Gocl <= r.Reference+10*microsecond
}

func noSlowerThanPlain(r result) (string, bool) { return "within 5% of plain", r.Gocl <= 1.05*r.Plain }

func thinOverPlain(r result) (string, bool) {
	return "1 µs more, no allocation", r.Gocl <= r.Plain+microsecond && r.Allocs == 0
}
