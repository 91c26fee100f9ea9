package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
)

//go:embed boost/peer.cc
var peerSource string

// peer is the running Boost.Compute program.
type peer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// buildPeer compiles the program, once for each version of its source, and returns its path.
func buildPeer(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "gocl-algobench", fmt.Sprintf("peer-%.8x", sha256.Sum256([]byte(peerSource))))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	fmt.Fprintln(os.Stderr, "compiling the Boost.Compute peer")
	partial := path + "." + strconv.Itoa(os.Getpid())
	compile := exec.CommandContext(ctx, "g++", "-std=c++23", "-O1", "-x", "c++", "-", "-o", partial, "-lOpenCL")
	compile.Stdin = strings.NewReader(peerSource)
	if log, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s\nthe peer needs g++, libboost-dev and ocl-icd-opencl-dev (or pass -boost=off): %w",
			log, err)
	}
	return path, os.Rename(partial, path)
}

func startPeer(ctx context.Context, path string, info gocl.DeviceInfo) (*peer, error) {
	cmd := exec.CommandContext(ctx, path, strconv.Itoa(info.Platform), strconv.Itoa(info.Index))
	cmd.Stderr = os.Stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peer{cmd, requests, bufio.NewReader(answers)}, cmd.Start()
}

// timer gives a function that has the peer run an algorithm once.
func (p *peer) timer(algorithm, typ string, n int) timer {
	return func() (time.Duration, error) {
		var seconds float64
		_, err := fmt.Fprintln(p.requests, algorithm, typ, n)
		if err == nil {
			_, err = fmt.Fscanln(p.answers, &seconds)
		}
		if err != nil {
			return 0, fmt.Errorf("the Boost.Compute peer stopped: %w", err)
		}
		return time.Duration(seconds * float64(time.Second)), nil
	}
}

func (p *peer) close() error { return errors.Join(p.requests.Close(), p.cmd.Wait()) }
