package gen

import (
	gotoken "go/token"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// exported turns a name such as "blur_rows" into "BlurRows".
func exported(name string) string {
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		first, size := utf8.DecodeRuneInString(word)
		joined.WriteString(string(unicode.ToUpper(first)) + word[size:])
	}
	if !gotoken.IsExported(joined.String()) {
		return "X" + joined.String()
	}
	return joined.String()
}

// unexported turns "tile_size" into "tileSize", and "WIDTH" into "width".
func unexported(name string) string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	name = exported(name)
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

// A scope is the set of Go names in use in one place.
type scope map[string]bool

func newScope(taken ...string) scope {
	s := scope{}
	for _, name := range taken {
		s[name] = true
	}
	return s
}

// claim adds underscores to a name until it is free.
func (s scope) claim(name string) string {
	for s[name] || gotoken.IsKeyword(name) {
		name += "_"
	}
	s[name] = true
	return name
}

// docComment makes Go comment lines of any text, such that no line of it is a directive to Go's tools.
func docComment(text string) string {
	var doc strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.Map(func(r rune) rune {
			if r == '\t' || unicode.IsGraphic(r) {
				return r
			}
			return -1
		}, line)
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = strconv.Quote(line)
		}
		doc.WriteString("// " + line + "\n")
	}
	return doc.String()
}

// What a raw string cannot hold, and "//go:", which `go generate` obeys even inside one.
// U+FFFD also matches each byte that is not UTF-8.
var notRaw = regexp.MustCompile("(?m)[`\x00\r\ufeff\ufffd]+|^//go:")

// literal makes a readable Go string constant of any text.
func literal(text string) string {
	return "`" + notRaw.ReplaceAllStringFunc(text, func(s string) string { return "` + " + strconv.Quote(s) + " + `" }) + "`"
}
