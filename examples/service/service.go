package main

import (
	"bytes"
	"context"
	_ "embed"
	"expvar"
	"image/png"
	"log/slog"
	"net/http"
	"runtime"
	"strconv"
	"time"

	"github.com/gocl/gocl/gocl"
)

//go:embed index.html
var page []byte

var (
	responses = expvar.NewMap("responses") // by status
	seconds   = expvar.NewFloat("seconds") // spent on all of them
	inFlight  = expvar.NewInt("in_flight")
)

func init() {
	expvar.Publish("gocl", expvar.Func(func() any { return gocl.Stats() }))
}

type service struct {
	timeout time.Duration
	slots   chan struct{} // bounds the pictures in memory; other requests wait unread
}

func newHandler(filters map[string]filter, timeout time.Duration) http.Handler {
	s := service{timeout, make(chan struct{}, 4*runtime.GOMAXPROCS(0))}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	mux.Handle("GET /metrics", expvar.Handler())
	for name, f := range filters {
		mux.HandleFunc("POST /"+name, func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, f) })
	}
	return mux
}

func (s service) answer(w http.ResponseWriter, r *http.Request, f filter) {
	start := time.Now()
	inFlight.Add(1)
	defer inFlight.Add(-1)

	r.Body = http.MaxBytesReader(w, r.Body, maxBytes)
	encoded, err := s.process(r, f)
	status, text := http.StatusOK, ""
	if err != nil {
		status, text = explain(r, err)
	}
	responses.Add(strconv.Itoa(status), 1)
	seconds.Add(time.Since(start).Seconds())
	if status >= http.StatusInternalServerError {
		slog.Error("request failed", "path", r.URL.Path, "error", err)
	}
	if err != nil {
		http.Error(w, text, status)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(encoded) // fails only if the client has left
}

func (s service) process(r *http.Request, f filter) ([]byte, error) {
	setting, err := readSetting(r, f)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.timeout)
	defer cancel()
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	picture, err := readPicture(r.Body)
	if err != nil {
		return nil, err
	}
	result, err := f.apply(ctx, picture, setting)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, result)
	return encoded.Bytes(), err
}
