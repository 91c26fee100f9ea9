package gen

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// Directives and literals are matched whole so that nothing inside them is taken for code.
	lexeme = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|#(?:\\\n|/\*.*?\*/|[^\n])*|` +
		`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\pL\pN_$]+|\S`)
	commentMarks = regexp.MustCompile(`(?m)\A//[/!]*<? ?|\A/\*+[!<]* ?|[ \t]*\*+/\z|^[ \t]*\*+(?: |$)`)
)

// A token is a piece of code with the comment that stands right above it and the one that ends its line.
type token struct {
	text          string
	above, beside string
	startsLine    bool
}

func tokenize(source string) []token {
	var tokens []token
	var above strings.Builder
	end, onCodeLine := 0, false
	for _, span := range lexeme.FindAllStringIndex(source, -1) {
		text, newlines := source[span[0]:span[1]], strings.Count(source[end:span[0]], "\n")
		end, onCodeLine = span[1], onCodeLine && newlines == 0
		if newlines > 1 || text[0] == '#' {
			above.Reset()
		}
		isComment := strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
		switch {
		case text[0] == '#':
		case isComment && onCodeLine:
			tokens[len(tokens)-1].beside = commentMarks.ReplaceAllString(text, "")
		case isComment:
			above.WriteString(commentMarks.ReplaceAllString(text, "") + "\n")
		default:
			tokens = append(tokens, token{text: text, above: above.String(), startsLine: !onCodeLine})
			above.Reset()
			onCodeLine = true
		}
	}
	return tokens
}

// comments maps the names that a source declares to their comments; a field's key is "Struct.field".
// The compiler keeps no comments, so this is the one thing read from the text. It need not be exact: a name
// that it misses only lacks its documentation.
func comments(source string) map[string]string {
	found := map[string]string{}
	for _, outer := range declarations(tokenize(source)) {
		fields := declarations(outer.body)
		for _, name := range outer.names {
			if found[name] == "" {
				found[name] = outer.comment
			}
			for _, field := range fields {
				for _, fieldName := range field.names {
					found[name+"."+fieldName] = field.comment
				}
			}
		}
	}
	return found
}

type declaration struct {
	comment string
	names   []string // the words that stand where a declared name can
	body    []token  // of a struct
}

func declarations(tokens []token) []declaration {
	var all []declaration
	for len(tokens) > 0 {
		var d declaration
		d, tokens = firstDeclaration(tokens)
		all = append(all, d)
	}
	return all
}

func firstDeclaration(tokens []token) (d declaration, rest []token) {
	d.comment = tokens[0].above
	isType := tokens[0].text == "typedef" || tokens[0].text == "struct"
	for i := 0; i < len(tokens); i++ {
		text := tokens[i].text
		if i > 0 && slices.Contains([]string{"(", "{", "[", ",", ";"}, text) {
			d.names = append(d.names, tokens[i-1].text)
		}
		switch text {
		case ";":
			if d.comment == "" {
				d.comment = tokens[i].beside
			}
			return d, tokens[i+1:]
		case "{":
			closing := closer(tokens, i, "}")
			if !isType {
				return d, tokens[min(closing+1, len(tokens)):]
			}
			d.body, i = tokens[i+1:closing], closing
		case "(":
			closing := closer(tokens, i, ")")
			// A line that holds only MACRO(name, ...) declares name.
			if i == 1 && closing > 2 && !strings.HasPrefix(tokens[0].text, "__") &&
				(closing+1 >= len(tokens) || tokens[closing+1].startsLine || tokens[closing+1].text == ";") {
				d.names = []string{tokens[2].text}
				return d, tokens[min(closing+1, len(tokens)):]
			}
			i = closing
		}
	}
	return d, nil
}

// closer finds the bracket that closes the one at open, or len(tokens).
func closer(tokens []token, open int, closing string) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].text {
		case tokens[open].text:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens)
}
