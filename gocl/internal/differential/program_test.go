package differential

import (
	"fmt"
	"slices"
	"strings"
)

// Compiling costs far more than calling.
const callsPerKernel = 60

// A kernel is generated source, and what a call must know to keep its results defined.
type kernel struct {
	name, source string
	tricks       []string // their names; none in a simple kernel
	shapes       []shape  // the grids of its calls

	params  []*param // the last is the result; none in an image kernel
	guarded bool     // touches nothing at or past n
	flat    bool     // has one dimension

	takesSampler bool
}

// A param is a pointer. Each work-item uses only its own element, unless the param is shared.
type param struct {
	name, qualifier string
	*element
	read, written bool
	readLate      bool // after the result is written
	shared        bool // must stay as it is during the launch, so is never written
}

func (p *param) isConst() bool { return p.qualifier != "global" }

// features are what a driver may lack.
type features struct{ images, noBreakSpace bool }

// A program is a source that is being written.
type program struct {
	random
	features
	declarations, kernels []string
	names                 int
	crlf, byteOrderMark   bool
	passesSamplers        bool
}

// generatePair makes kernels 2*number and 2*number+1, which often share a source.
func generatePair(number int, f features) [2]*kernel {
	r := newRandom(pairStream, number)
	generate := (*program).addKernel
	if r.chance(12) && f.images {
		generate = (*program).addImageKernel
	}
	first := &program{random: r, features: f}
	second := first
	if r.chance(30) {
		second = &program{random: r, features: f}
	}
	// A trick can spoil the proofs about its whole source, so simple kernels mostly keep together.
	tricky := r.chance(50)
	a := generate(first, fmt.Sprint("k", 2*number), tricky)
	b := generate(second, fmt.Sprint("k", 2*number+1), tricky != r.chance(30))
	if r.chance(10) {
		first.addKernel("never_called", true)
	}
	a.source, b.source = first.text(), second.text()
	return [2]*kernel{a, b}
}

// newName is unique in the program.
func (p *program) newName(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

func (p *program) declareOnce(text string) {
	if text != "" && !slices.Contains(p.declarations, text) {
		p.declarations = append(p.declarations, text)
	}
}

func (p *program) text() string {
	text := strings.Join(slices.Concat(p.declarations, p.kernels), "\n") + "\n"
	if p.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if p.byteOrderMark {
		text = "\ufeff" + text
	}
	return text
}
