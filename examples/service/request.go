package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"os"
	"strconv"

	"github.com/gocl/gocl/gocl"
)

const (
	maxBytes  = 20 << 20
	maxSide   = 8192
	maxPixels = 25_000_000
)

// statusClientLeft is nginx's status for a request that nobody waits for any more.
const statusClientLeft = 499

var errUpload = errors.New("reading the upload")

// A refusal is an error that the client caused and may read.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// explain gives the status and the text with which to answer a failed request.
func explain(r *http.Request, err error) (int, string) {
	var refused refusal
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the upload is over the limit of %d MiB", maxBytes>>20)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return http.StatusRequestTimeout, "the upload took too long"
	case r.Context().Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, errUpload)):
		return statusClientLeft, "the client closed the connection"
	case errors.As(err, &refused):
		return refused.status, refused.Error()
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled), errors.Is(err, gocl.ErrOutOfMemory):
		return http.StatusServiceUnavailable, "the service could not finish in time: try again, or with a smaller picture"
	}
	return http.StatusInternalServerError, "the service failed"
}

func readSetting(r *http.Request, f filter) (int, error) {
	value, err := strconv.Atoi(r.URL.Query().Get(f.setting))
	if err != nil || value < f.min || value > f.max {
		return 0, refuse(http.StatusBadRequest, "%s must be a whole number from %d to %d", f.setting, f.min, f.max)
	}
	return value, nil
}

// readPicture checks the size in the file's header before it decodes: a tiny file can describe a huge picture.
func readPicture(body io.Reader) (image.Image, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "%w: %w", errUpload, err)
	}
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || header.Width == 0 || header.Height == 0 {
		return nil, refuse(http.StatusUnsupportedMediaType, "the upload is not a PNG or JPEG picture")
	}
	if err := checkSize("the picture", header.Width, header.Height); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the picture is damaged: %w", err)
	}
	return picture, nil
}

func checkSize(what string, width, height int) error {
	if width > maxSide || height > maxSide || width*height > maxPixels {
		return refuse(http.StatusRequestEntityTooLarge, "%s is %d×%d; the limit is %d pixels a side and %d million in all",
			what, width, height, maxSide, maxPixels/1_000_000)
	}
	return nil
}
