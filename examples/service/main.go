// Service resizes, blurs and sharpens pictures over HTTP.
//
//	go run ./examples/service
//	curl --data-binary @photo.jpg -o small.png 'localhost:8080/resize?width=320'
//
// POST a PNG or JPEG to /resize?width=, /blur?radius= or /sharpen?percent= and get a PNG back.
// GET / is a page on which to try it, and GET /metrics gives the service's and gocl's counters as JSON.
// Like Go's decoders, it ignores colour profiles and EXIF orientation.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gocl/gocl/gocl"
)

// timeToReply is allowed on top of the deadline, to encode and send the answer.
const timeToReply = 15 * time.Second

// timeToCompile is allowed to a kernel on top of the deadline, since its first launch may compile it.
const timeToCompile = 30 * time.Second

func main() {
	address := flag.String("listen", "localhost:8080", "the `address` to serve on")
	timeout := flag.Duration("timeout", 15*time.Second, "the deadline of a request")
	flag.Parse()

	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := serve(ctx, listener, *timeout); err != nil {
		log.Fatal(err)
	}
}

// serve answers requests until ctx is done, and then lets those in flight finish.
func serve(ctx context.Context, listener net.Listener, timeout time.Duration) error {
	// Where the system allows, a kernel that crashes or never ends costs one request, and not the service.
	budget := gocl.WithMemoryBudget(2 << 30)
	dev, err := gocl.Open(budget, gocl.Isolated(), gocl.WithTimeLimit(timeout+timeToCompile))
	if errors.Is(err, gocl.ErrUnsupported) {
		dev, err = gocl.Open(budget)
	}
	if err != nil {
		return err
	}
	defer dev.Close()
	filters, err := buildFilters(ctx, dev)
	if err != nil {
		return err
	}

	server := &http.Server{Handler: newHandler(filters, timeout), ReadTimeout: timeout, WriteTimeout: timeout + timeToReply}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Printf("serving http://%s on %s", listener.Addr(), dev.Info().Name)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	log.Print("finishing the requests in flight")
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	return server.Shutdown(draining)
}
