package main

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / max(math.Sqrt(aa*bb), math.SmallestNonzeroFloat64)
}

func TestSearchAgreesWithGo(t *testing.T) {
	const count, queryCount, width, k, temperature = 3001, 7, 50, 4, 0.2
	embeddings, queries := sample(count, queryCount, width)
	clear(embeddings[len(embeddings)-width:])
	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	x, err := newIndex(t.Context(), dev, embeddings, width)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	ids, weights, err := x.search(t.Context(), queries, k, temperature)
	if err != nil {
		t.Fatal(err)
	}

	for q := range queryCount {
		scores, order := make([]float64, count), make([]int64, count)
		for e := range count {
			scores[e], order[e] = cosine(queries[q*width:][:width], embeddings[e*width:][:width]), int64(e)
		}
		slices.SortStableFunc(order, func(a, b int64) int { return cmp.Compare(scores[b], scores[a]) })
		if got := ids[q*k:][:k]; !slices.Equal(got, order[:k]) {
			t.Errorf("query %d matches %v, want %v", q, got, order[:k])
		}
		sum := 0.0
		for _, e := range order[:k] {
			sum += math.Exp(scores[e] / temperature)
		}
		for rank, e := range order[:k] {
			if got, want := weights[q*k+rank], math.Exp(scores[e]/temperature)/sum; math.Abs(float64(got)-want) > 1e-5 {
				t.Errorf("match %d of query %d has the weight %v, want %v", rank, q, got, want)
			}
		}
	}
}
