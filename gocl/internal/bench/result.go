package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A report is one run, as -json writes it.
type report struct {
	Machine string   `json:"machine"`
	Algo    bool     `json:"algo,omitempty"`
	Peers   []string `json:"peers"`
	Results []result `json:"results"`
}

// A result holds median seconds a call.
type result struct {
	Name          string             `json:"name"`
	Title         string             `json:"title"`
	Length        int                `json:"length,omitempty"`
	Gocl          float64            `json:"gocl"`
	Interval      string             `json:"interval,omitempty"` // around gocl's median, if there are samples enough
	Peers         map[string]float64 `json:"peers,omitempty"`
	Reference     float64            `json:"reference,omitempty"`
	ReferenceName string             `json:"referenceName,omitempty"`
	Allocs        float64            `json:"allocs"`
	AllocBytes    float64            `json:"allocBytes"`
	PeakBytes     float64            `json:"peakBytes,omitempty"`
	Target        string             `json:"target,omitempty"`
	Met           bool               `json:"met"`
}

func newResult(t trial, r row, goal target, earlier []result) result {
	own := r.gocl.summary()
	res := result{
		Name: t.name, Title: t.title, Length: r.length, Gocl: own.Center, Interval: either(own.Warnings == nil, own.PctRangeString(), ""),
		Peers: map[string]float64{}, Allocs: math.Round(r.gocl.allocs), AllocBytes: math.Round(r.gocl.bytes),
	}
	if r.variant != "" {
		res.Name += "/" + strings.ReplaceAll(r.variant, " ", "-")
		res.Title += ", " + r.variant
	}
	for _, peer := range r.peers {
		if seconds := peer.summary().Center; seconds > 0 {
			res.Peers[peer.name] = seconds
		}
	}
	for _, other := range r.references {
		if seconds := other.summary().Center; seconds > 0 && (res.Reference == 0 || seconds < res.Reference) {
			res.Reference, res.ReferenceName = seconds, other.name
		}
	}
	if r.grownFrom != "" {
		res.PeakBytes = peakMemory(r.gocl)
		if i := slices.IndexFunc(earlier, func(e result) bool { return e.Name == r.grownFrom }); i >= 0 {
			res.Reference, res.ReferenceName = earlier[i].Gocl, "the usual size"
		}
	}
	if goal != nil {
		res.Target, res.Met = goal(res)
	}
	return res
}

// speedup is how many times faster than plain gocl is.
func (r result) speedup() float64 { return r.Peers["plain"] / r.Gocl }

// A target words a row's goal and says whether a result meets it.
type target func(result) (text string, met bool)

const microsecond, millisecond = 1e-6, 1e-3

func timesPlain(speedup float64) target {
	return func(r result) (string, bool) { return fmt.Sprintf("%g× plain", speedup), r.speedup() >= speedup }
}

// atMost is no target for zero.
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

func likePlain(r result) (string, bool) { return "within 5% of plain", r.Gocl <= 1.05*r.Peers["plain"] }

func nearPlain(r result) (string, bool) {
	return "within 5% or 1 µs of plain", r.Gocl <= max(1.05*r.Peers["plain"], r.Peers["plain"]+microsecond)
}

func thinOverPlain(r result) (string, bool) {
	return "1 µs more, no allocation", r.Gocl <= r.Peers["plain"]+microsecond && r.Allocs == 0
}
