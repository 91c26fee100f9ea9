package doctest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../../.."

type page struct {
	path     string
	prose    []string // the lines, blank where there is a code block
	snippets []snippet
}

type snippet struct {
	path, language string
	line           int // of the first line of code
	given, code    string
}

var (
	fence = regexp.MustCompile("^\\s*```+(\\w*)")
	given = regexp.MustCompile(`<!-- given:(.*)-->`)
)

func parsePage(path, text string) page {
	p := page{path: path}
	var open *snippet
	previous := ""
	for line := range strings.Lines(text) {
		marker, prose := fence.FindStringSubmatch(line), ""
		switch {
		case marker != nil && open == nil:
			open = &snippet{path: path, language: marker[1], line: len(p.prose) + 2}
			if declarations := given.FindStringSubmatch(previous); declarations != nil {
				open.given = declarations[1]
			}
		case marker != nil:
			p.snippets, open = append(p.snippets, *open), nil
		case open != nil:
			open.code += line
		default:
			prose = line
		}
		p.prose, previous = append(p.prose, prose), line
	}
	return p
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parsePage(path, string(text))
}

func manual(t *testing.T) []page {
	t.Helper()
	top, _ := filepath.Glob(root + "/*.md")
	docs, _ := filepath.Glob(root + "/docs/*.md")
	if len(docs) == 0 {
		t.Fatal("found no pages")
	}
	var pages []page
	for _, path := range append(top, docs...) {
		pages = append(pages, readPage(t, path))
	}
	return pages
}

// checkSnippets checks the manual's blocks in one language, and that the check can fail at all.
func checkSnippets(t *testing.T, language, broken string, check func(snippet) error) {
	t.Helper()
	sample := parsePage("sample.md", "Text.\n```"+language+"\n"+broken+"\n```\n").snippets[0]
	if err := check(sample); err == nil || !strings.Contains(err.Error(), "sample.md:3") {
		t.Errorf("a broken block on line 3 of sample.md gave: %v", err)
	}
	for _, p := range manual(t) {
		for _, s := range p.snippets {
			if s.language != language {
				continue
			}
			if err := check(s); err != nil {
				t.Error(err)
			}
		}
	}
}
