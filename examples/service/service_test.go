package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"
	"time"
)

// start serves on loopback. The function that it returns asks for a shutdown and waits for it.
func start(t *testing.T) (url string, stop func() error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() {
		ended <- serve(ctx, listener, time.Minute)
		_ = listener.Close()
	}()
	stop = sync.OnceValue(func() error {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		return <-ended
	})
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
	return "http://" + listener.Addr().String(), stop
}

// halves encodes a picture whose left and right halves have the given shades.
func halves(width, height int, left, right uint8) []byte {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{Y: right}), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, width/2, height), image.NewUniform(color.Gray{Y: left}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture)
	return encoded.Bytes()
}

// read gives a response's status and body, or 0 and the error's text.
func read(response *http.Response, err error) (int, []byte) {
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, body
}

func post(url string, body []byte) (int, []byte) {
	return read(http.Post(url, "", bytes.NewReader(body)))
}

// topRow gives the shades of the first row of the picture that the service answers with.
func topRow(url string, upload []byte) string {
	status, body := post(url, upload)
	picture, err := png.Decode(bytes.NewReader(body))
	if err != nil {
		return fmt.Sprintf("%d %s", status, body)
	}
	row := image.NewGray(image.Rect(0, 0, picture.Bounds().Dx(), 1))
	draw.Draw(row, row.Rect, picture, image.Point{}, draw.Src)
	return fmt.Sprintf("%d", row.Pix)
}

func TestFilters(t *testing.T) {
	url, _ := start(t)
	for path, want := range map[string]string{
		"/resize?width=4":      "[80 90 150 160]",
		"/resize?width=16":     "[80 80 80 80 80 80 80 100 140 160 160 160 160 160 160 160]",
		"/blur?radius=1":       "[80 80 80 101 139 160 160 160]",
		"/sharpen?percent=100": "[80 80 80 60 180 160 160 160]",
	} {
		if got := topRow(url+path, halves(8, 8, 80, 160)); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if status, body := read(http.Get(url)); status != http.StatusOK || !bytes.Contains(body, []byte("<form")) {
		t.Errorf("the page: %d %s", status, body)
	}
}

func TestRefusals(t *testing.T) {
	url, _ := start(t)
	good := halves(8, 16, 0, 255)
	for _, c := range []struct {
		path string
		body []byte
		want string
	}{
		{"/blur", good, "400 radius must be a whole number from 1 to 50"},
		{"/blur?radius=51", good, "400 radius must be"},
		{"/resize?width=8000", good, "413 the result is 8000×16000"},
		{"/blur?radius=1", []byte("text"), "415 the upload is not a PNG or JPEG"},
		{"/blur?radius=1", good[:len(good)-20], "400 the picture is damaged"},
		{"/blur?radius=1", make([]byte, maxBytes+1), "413 the upload is over the limit of 20 MiB"},
		// Only the header is sent, so this answer cannot come from decoding.
		{"/blur?radius=1", halves(maxSide+1, 1, 0, 0)[:50], "413 the picture is 8193×1"},
	} {
		status, body := post(url+c.path, c.body)
		if got := fmt.Sprintf("%d %s", status, body); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func TestDeadlineReachesTheFilter(t *testing.T) {
	endless := filter{"n", 1, 1, func(ctx context.Context, _ image.Image, _ int) (*image.RGBA, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	server := httptest.NewServer(newHandler(map[string]filter{"endless": endless}, time.Millisecond))
	defer server.Close()
	if status, body := post(server.URL+"/endless?n=1", halves(8, 8, 0, 0)); status != http.StatusServiceUnavailable {
		t.Errorf("got %d %s", status, body)
	}
}

func TestAClientThatLeavesIsNoError(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	for _, c := range []struct {
		failure  error
		isLogged bool
	}{{context.Canceled, false}, {errors.New("a fault of the service's own"), true}} {
		ctx, leave := context.WithCancel(t.Context())
		abandoned := filter{"n", 1, 1, func(ctx context.Context, _ image.Image, _ int) (*image.RGBA, error) {
			leave()
			<-ctx.Done()
			return nil, c.failure
		}}
		server := httptest.NewServer(newHandler(map[string]filter{"f": abandoned}, time.Minute))
		request, _ := http.NewRequestWithContext(ctx, "POST", server.URL+"/f?n=1", bytes.NewReader(halves(8, 8, 0, 0)))
		read(http.DefaultClient.Do(request))
		server.Close() // waits for the handler
		if got := logged.Len() > 0; got != c.isLogged {
			t.Errorf("%v: the log holds %q", c.failure, &logged)
		}
	}
	if responses.Get("499") == nil {
		t.Errorf("the counters are %v", responses)
	}
}

func TestUnderLoadEachClientGetsItsOwnPicture(t *testing.T) {
	const clients, requests = 64, 9
	url, _ := start(t)
	counters := func() (answered, launches int) {
		var metrics struct {
			Responses map[string]int
			Gocl      struct{ Launches int }
		}
		if _, body := read(http.Get(url + "/metrics")); json.Unmarshal(body, &metrics) != nil {
			t.Fatalf("metrics: %s", body)
		}
		return metrics.Responses["200"], metrics.Gocl.Launches
	}
	answeredBefore, launchesBefore := counters()

	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for i := range requests {
				shade := uint8(client*requests + i)
				path := []string{"/resize?width=8", "/blur?radius=3", "/sharpen?percent=300"}[i%3]
				want := fmt.Sprintf("%d", bytes.Repeat([]byte{shade}, 8))
				if got := topRow(url+path, halves(8, 8, shade, shade)); got != want {
					t.Errorf("%s: got %s, want %s", path, got, want)
				}
			}
		})
	}
	running.Wait()

	answered, launches := counters()
	if answered-answeredBefore != clients*requests || launches-launchesBefore < clients*requests {
		t.Errorf("counted %d answers and %d launches", answered-answeredBefore, launches-launchesBefore)
	}
}

func TestShutdownFinishesARequestInFlight(t *testing.T) {
	url, stop := start(t)
	body, upload := io.Pipe()
	// The server says "100 Continue" once the handler reads. The upload is held back until it stops listening.
	trace := &httptrace.ClientTrace{Got100Continue: func() {
		go func() { _ = stop() }()
		go func() {
			for status := http.StatusOK; status != 0; {
				status, _ = read(http.Get(url))
			}
			_, _ = upload.Write(halves(8, 8, 0, 0))
			_ = upload.Close()
		}()
	}}
	request, _ := http.NewRequestWithContext(httptrace.WithClientTrace(t.Context(), trace), "POST", url+"/blur?radius=1", body)
	request.Header.Set("Expect", "100-continue")
	if status, answer := read(http.DefaultClient.Do(request)); status != http.StatusOK {
		t.Errorf("got %d %s", status, answer)
	}
}
