package conformance

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxNumbers = 1 << 22

// An argument is the value of a parameter before a launch, or the one expected after it.
type argument struct {
	index     int
	kind      string // "buffer", "image", "sampler", or "" for a value
	scalar    string
	lanes     int
	length    int    // in vectors
	data      []byte // nil for a null pointer
	tolerance float64
	settings  map[string]string // of an image or a sampler
}

var typeSyntax = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)?(?:\[([0-9]+)\])?$`)

// appendArgument parses "INDEX [KIND] TYPE[LENGTH] [repeat] NUMBERS [SETTING VALUE]...".
func appendArgument(list []argument, text string) ([]argument, error) {
	words := strings.Fields(text)
	if len(words) < 3 {
		return nil, errors.New("want an index, a type and a value")
	}
	index, err := strconv.ParseUint(words[0], 10, 16)
	if err != nil {
		return nil, err
	}
	a := argument{index: int(index), lanes: 1, length: 1, settings: map[string]string{}}
	if words = words[1:]; slices.Contains([]string{"buffer", "image", "sampler"}, words[0]) {
		a.kind, words = words[0], words[1:]
	}
	if start := slices.IndexFunc(words, isSettingName); start >= 0 {
		for pair := range slices.Chunk(words[start:], 2) {
			a.settings[pair[0]] = strings.Join(pair[1:], "")
		}
		words = words[:start]
	}
	if a.kind != "sampler" {
		err = a.parseData(words)
	}
	return append(list, a), err
}

func isSettingName(word string) bool { return word == "tolerance" || strings.Contains(word, "_") }

func (a *argument) parseData(words []string) (err error) {
	if len(words) < 2 {
		return errors.New("want a type and a value")
	}
	match, numbers := typeSyntax.FindStringSubmatch(words[0]), words[1:]
	if match == nil || scalarNamed(match[1]).Type == nil {
		return fmt.Errorf("unknown type %q", words[0])
	}
	a.scalar, a.lanes, a.length = match[1], countOr1(match[2]), countOr1(match[3])
	if a.kind == "image" {
		a.length = countOr1(a.settings["image_width"]) * countOr1(a.settings["image_height"])
	}
	if a.length < 1 || a.length > maxNumbers/a.lanes {
		return errors.New("the length is out of range")
	}
	if text, ok := a.settings["tolerance"]; ok {
		if a.tolerance, err = strconv.ParseFloat(text, 64); err != nil {
			return err
		}
	}
	switch first := strings.ToLower(numbers[0]); {
	case first == "null":
		return nil
	case first == "repeat" && len(numbers) > 1:
		numbers = numbers[1:]
	case len(numbers) != a.length*a.lanes:
		return fmt.Errorf("%d numbers, want %d", len(numbers), a.length*a.lanes)
	}
	number := scalarNamed(a.scalar)
	a.data = make([]byte, a.length*paddedLanes(a.lanes)*number.size())
	for i := range a.length * a.lanes {
		if err := number.encode(a.at(a.data, i), numbers[i%len(numbers)]); err != nil {
			return err
		}
	}
	return nil
}

// countOr1 gives zero for anything but a count or no text.
func countOr1(text string) int {
	if text == "" {
		return 1
	}
	if n, err := strconv.Atoi(text); err == nil && n > 0 && n <= maxNumbers {
		return n
	}
	return 0
}

func paddedLanes(lanes int) int {
	if lanes == 3 {
		return 4
	}
	return lanes
}

// at is the i-th number of data, not counting the padding of 3-vectors.
func (a *argument) at(data []byte, i int) []byte {
	size := scalarNamed(a.scalar).size()
	return data[(i/a.lanes*paddedLanes(a.lanes)+i%a.lanes)*size:][:size]
}

// compare says how got differs from this expected value.
func (a *argument) compare(got []byte) error {
	if len(got) < len(a.data) {
		return fmt.Errorf("argument %d has %d bytes, want %d", a.index, len(got), len(a.data))
	}
	_, inULPs := a.settings["ulp"]
	for i := range a.length * a.lanes {
		have, want := a.at(got, i), a.at(a.data, i)
		if number := scalarNamed(a.scalar); !number.near(have, want, a.tolerance, inULPs) {
			return fmt.Errorf("argument %d, number %d: got %v, want %v", a.index, i, number.decode(have), number.decode(want))
		}
	}
	return nil
}

// compareSides says how two outputs for this argument differ. It allows no tolerance, and skips only the
// fourth lanes of 3-vectors, which a store leaves undefined.
func (a *argument) compareSides(fast, plain []byte) error {
	if len(fast) != len(plain) {
		return fmt.Errorf("argument %d has %d bytes, and %d on the plain path", a.index, len(fast), len(plain))
	}
	size := scalarNamed(a.scalar).size()
	for i := range fast {
		if isPadding := a.lanes == 3 && i/size%4 == 3; fast[i] != plain[i] && !isPadding {
			return fmt.Errorf("argument %d, byte %d: got %#x, and %#x on the plain path", a.index, i, fast[i], plain[i])
		}
	}
	return nil
}
