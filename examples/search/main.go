// Search finds the embeddings that are nearest to some queries, with no kernel source. It normalises the vectors,
// scores them with one matrix product, keeps the best of each query, and turns their scores into weights.
//
//	go run ./examples/search -embeddings 100000 -queries 32
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/gocl/gocl/gocl"
)

func main() {
	embeddings := flag.Int("embeddings", 100_000, "how many to search")
	queries := flag.Int("queries", 32, "how many to search for")
	width := flag.Int("width", 384, "numbers in each vector")
	k := flag.Int("k", 5, "matches for each query")
	flag.Parse()
	if min(*embeddings, *queries, *width, *k) < 1 {
		log.Fatal("each number must be at least 1")
	}
	if err := run(context.Background(), *embeddings, *queries, *width, *k); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, count, queryCount, width, k int) error {
	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	embeddings, queries := sample(count, queryCount, width)
	x, err := newIndex(ctx, dev, embeddings, width)
	if err != nil {
		return err
	}
	defer x.Close()

	for _, which := range []string{"first search, which builds the kernels,", "second"} {
		start := time.Now()
		ids, weights, err := x.search(ctx, queries, k, 0.2)
		if err != nil {
			return err
		}
		fmt.Printf("The %s took %v. Query 0 matches %v with the weights %.2f.\n",
			which, time.Since(start).Round(time.Microsecond), ids[:k], weights[:k])
	}
	return nil
}

// sample gives random embeddings, and queries of which each is the embedding of its own number with noise added.
func sample(count, queryCount, width int) (embeddings, queries []float32) {
	random := rand.New(rand.NewPCG(1, 2))
	embeddings, queries = make([]float32, count*width), make([]float32, queryCount*width)
	for i := range embeddings {
		embeddings[i] = random.Float32() - 0.5
	}
	for i := range queries {
		queries[i] = embeddings[i%len(embeddings)] + random.Float32() - 0.5
	}
	return embeddings, queries
}
