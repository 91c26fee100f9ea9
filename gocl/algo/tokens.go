package algo

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// tokens gives the words and the other single bytes of OpenCL C, each with its position. It skips comments and
// whatever is in quotes.
func tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			length, isSkipped := nextToken(text[at:])
			if !isSkipped && !yield(at, text[at:at+length]) {
				return
			}
			at += length
		}
	}
}

func nextToken(text string) (length int, isSkipped bool) {
	through := func(end string) int {
		if at := strings.Index(text[2:], end); at >= 0 {
			return 2 + at + len(end)
		}
		return len(text)
	}
	switch first := text[0]; {
	case strings.HasPrefix(text, "//"):
		return through("\n"), true
	case strings.HasPrefix(text, "/*"):
		return through("*/"), true
	case first == '\'' || first == '"':
		for length = 1; length < len(text) && text[length] != first; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		return min(length+1, len(text)), true
	case strings.IndexByte(" \t\r\n\f\v", first) >= 0:
		return 1, true
	}
	return max(wordLength(text), 1), false
}

func mentions(text string, words ...string) bool {
	for _, token := range tokens(text) {
		if slices.Contains(words, token) {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func wordLength(text string) (n int) {
	for n < len(text) && (isLetter(text[n]) || '0' <= text[n] && text[n] <= '9' || text[n] == '_') {
		n++
	}
	return n
}

func isName(text string) bool {
	return text != "" && isLetter(text[0]) && wordLength(text) == len(text)
}

// subscriptsToCalls turns name[k] into name(k) for each name that isTable accepts. Nothing moves, so a diagnostic
// still points into the caller's text. It also gives a table that has no subscript, if there is one.
func subscriptsToCalls(text string, isTable func(name string) bool) (_, unindexed string) {
	changed, previous, table := []byte(text), "", ""
	var isCall []bool // for each open bracket
	for at, token := range tokens(text) {
		if last := len(isCall) - 1; token == "[" {
			if isCall = append(isCall, table != ""); table != "" {
				changed[at], table = '(', ""
			}
		} else if token == "]" && last >= 0 {
			if isCall[last] {
				changed[at] = ')'
			}
			isCall = isCall[:last]
		}
		if unindexed, table = cmp.Or(unindexed, table), ""; previous != "." && isTable(token) {
			table = token
		}
		previous = token
	}
	return string(changed), cmp.Or(unindexed, table)
}
