// Algobench times package algo beside Boost.Compute and plain Go, on the device that gocl.Open chooses, and
// checks algo's results against plain Go's.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
)

type settings struct {
	dev    *gocl.Device
	boost  *peer
	only   *regexp.Regexp
	budget time.Duration
}

var (
	boostFlag  = flag.String("boost", "", "the built boost/peer.cc, or off (default: build it with g++)")
	onlyFlag   = flag.String("only", "", "run the algorithms that match this `regexp`")
	budgetFlag = flag.Duration("time", 100*time.Millisecond, "time for each figure")
	dataFlag   = flag.String("data", "", "TYPE:LENGTH pairs, separated by commas; types are uint32, uint64 and float32")
)

var measurers = map[string]func(context.Context, *settings, int) error{
	"uint32": measureAll[uint32], "uint64": measureAll[uint64], "float32": measureAll[float32],
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "algobench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	s := &settings{budget: *budgetFlag}
	if s.only, err = regexp.Compile(*onlyFlag); err != nil {
		return err
	}
	// The disk cache is filled in the background, which would take a core from whatever is being timed.
	if s.dev, err = gocl.Open(gocl.WithoutCache()); err != nil {
		return err
	}
	defer s.dev.Close()
	info := s.dev.Info()
	if path := *boostFlag; path != "off" {
		if path == "" {
			if path, err = buildPeer(ctx); err != nil {
				return err
			}
		}
		if s.boost, err = startPeer(ctx, path, info); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.boost.close()) }()
	}

	fmt.Printf("%s (%s): medians; a ratio is the other's time over gocl's\n", info.Name, info.PlatformName)
	for data := range strings.SplitSeq(chosenData(info), ",") {
		typ, length, _ := strings.Cut(data, ":")
		n, err := strconv.Atoi(length)
		if err != nil || n < 1 || measurers[typ] == nil {
			return fmt.Errorf("-data: %q is not like uint32:1000", data)
		}
		fmt.Printf("\n"+rowFormat, "", "type", "length",
			"on buffers", "Boost", "ratio", "plain Go", "ratio", "on slices", "ratio")
		if err := measurers[typ](ctx, s, n); err != nil {
			return err
		}
	}
	return nil
}

func chosenData(info gocl.DeviceInfo) string {
	if *dataFlag != "" {
		return *dataFlag
	}
	large := 64 << 20
	if info.Type == gocl.CPU {
		large = 16 << 20
	}
	return fmt.Sprintf("uint32:%d,uint32:1000000,uint32:100000,uint32:10000,uint32:1000,float32:%d,uint64:%[2]d",
		large, large/4)
}

const rowFormat = "%-12s %-8s %9s  %10s  %10s %7s  %10s %7s  %10s %7s\n"

func printRow(name, typ string, n int, r row) {
	fmt.Printf(rowFormat, name, typ, strconv.Itoa(n), milliseconds(r.buffers),
		milliseconds(r.boost), ratio(r.boost, r.buffers),
		milliseconds(r.plain), ratio(r.plain, r.buffers),
		milliseconds(r.slices), ratio(r.plain, r.slices))
}

func milliseconds(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return fmt.Sprintf("%.4g ms", d.Seconds()*1000)
}

func ratio(other, own time.Duration) string {
	if other == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", float64(other)/float64(own))
}
