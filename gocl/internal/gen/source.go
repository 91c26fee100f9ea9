package gen

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	lineDirective = regexp.MustCompile(`(?m)^(#line \d+ ")([^<].*)"$`)
	unescape      = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\?`, `?`)
	escape        = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `?`, `\?`)
)

// portable makes a program's source the same in every checkout: its #line directives name files from the
// main file's folder, or by their base names if they lie outside it.
func portable(source, dir string) string {
	dir, _ = filepath.Abs(dir)
	return lineDirective.ReplaceAllStringFunc(source, func(line string) string {
		parts := lineDirective.FindStringSubmatch(line)
		path, _ := filepath.Abs(unescape.Replace(parts[2]))
		short, err := filepath.Rel(dir, path)
		if err != nil || !filepath.IsLocal(short) {
			short = filepath.Base(path)
		}
		return parts[1] + escape.Replace(filepath.ToSlash(short)) + `"`
	})
}
