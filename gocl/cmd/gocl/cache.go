package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gocl/gocl/gocl"
)

var cacheCommand = command{
	name:      "cache",
	arguments: "[clear]",
	summary:   "show or clear the cache of compiled programs",
	help: `
Cache shows where compiled programs are kept and how much they take. With "clear" it
removes them, which is safe while programs run. GOCL_CACHE names another folder, or "off".

Examples:
  gocl cache
  gocl cache clear
`,
	setUp: func(flags *flag.FlagSet) action {
		asJSON := jsonFlag(flags)
		return func(_ context.Context, args []string) error {
			remove := len(args) == 1 && args[0] == "clear"
			if len(args) > 0 && !remove {
				return usagef("the only argument is \"clear\"")
			}
			summary, err := visitCache(gocl.CacheDir(), remove)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(summary)
			}
			_, err = fmt.Println(summary)
			return err
		}
	},
}

// GOCL_CACHE may name a folder that holds other files too, which are not ours to count or remove.
var cacheEntryName = regexp.MustCompile(`^[0-9a-f]{16}\.bin$`)

type cacheSummary struct {
	Dir      string
	Programs int
	Bytes    int64
	Removed  bool
}

func (s cacheSummary) String() string {
	if s.Dir == "" {
		return "The cache is off."
	}
	noun, verb := "programs", ""
	if s.Programs == 1 {
		noun = "program"
	}
	if s.Removed {
		verb = "removed "
	}
	return fmt.Sprintf("%s: %s%d %s, %s", s.Dir, verb, s.Programs, noun, byteSize(s.Bytes))
}

func visitCache(dir string, remove bool) (cacheSummary, error) {
	summary := cacheSummary{Dir: dir, Removed: remove}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return summary, err
	}
	for _, entry := range entries {
		if !cacheEntryName.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err == nil && remove {
			err = os.Remove(filepath.Join(dir, entry.Name()))
		}
		if errors.Is(err, fs.ErrNotExist) { // another process evicted it
			continue
		}
		if err != nil {
			return summary, err
		}
		summary.Programs++
		summary.Bytes += info.Size()
	}
	return summary, nil
}
