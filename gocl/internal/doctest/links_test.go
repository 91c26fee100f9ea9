package doctest

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	inlineCode  = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)`)
	heading     = regexp.MustCompile(`^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors are those that GitHub gives the page's headings.
func (p page) anchors() []string {
	var anchors []string
	for _, line := range p.prose {
		if title := heading.FindStringSubmatch(line); title != nil {
			anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
		}
	}
	return anchors
}

func TestRelativeLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for i, line := range p.prose {
			for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(line, ""), -1) {
				if !resolves(t, p, match[1]) {
					t.Errorf("%s:%d: %s leads nowhere", p.path, i+1, match[1])
				}
			}
		}
	}
}

func resolves(t *testing.T, from page, address string) bool {
	target, err := url.Parse(address)
	if err != nil || target.IsAbs() {
		return err == nil
	}
	path := from.path
	if target.Path != "" {
		path = filepath.Join(filepath.Dir(from.path), target.Path)
	}
	if _, err := os.Stat(path); err != nil {
		return false
	}
	return target.Fragment == "" || filepath.Ext(path) != ".md" || slices.Contains(readPage(t, path).anchors(), target.Fragment)
}
