package differential

import (
	"fmt"
	"slices"
	"strings"
)

// A body is a kernel that is being written. Its statements mix numbers into the uint v, and store it.
// Every such kernel takes the uints n, at most the length of its arrays, width and start.
type body struct {
	*program
	*kernel
	usual      *element // of most parameters, so that they can share memory
	index      string   // of the work-item's own element
	statements []string
}

func (p *program) addKernel(name string, tricky bool) *kernel {
	b := &body{program: p, kernel: &kernel{name: name}, usual: pick(p.random, elements...), index: "i"}
	b.flat, b.guarded = p.chance(85), p.chance(35)
	id := "get_global_id(0)"
	if !b.flat {
		id = "get_global_id(1) * width + get_global_id(0)"
	} else if p.chance(20) {
		b.index = id
	}
	b.add(pick(p.random, "size_t", "const size_t", "int", "uint") + " i = " + id + ";")
	b.add("uint v = start + (uint)i;")
	closing := "}"
	if b.guarded && p.chance(50) {
		b.add("if (i >= n) return;")
	} else if b.guarded {
		b.add("if (i < n) {")
		closing = "}\n}"
	}

	for range p.IntN(3) {
		b.add(b.mix(b.load(b.newParam(b.anyElement(), pick(p.random, "global", "global const")), b.index)))
	}
	for range p.IntN(3) {
		pick(p.random, simpleSteps...)(b)
	}
	if tricky {
		b.addTrick()
		// Mostly one, since a trick that gocl notices covers for one that it does not.
		if p.chance(20) {
			b.addTrick()
		}
	}
	b.addResult()

	var declared []string
	for _, param := range b.params {
		declared = append(declared, fmt.Sprintf("%s %s* %s", param.qualifier, param.element.name, param.name))
	}
	p.kernels = append(p.kernels, fmt.Sprintf("%s void %s(uint n, uint width, uint start, %s) {\n  %s\n%s",
		pick(p.random, "kernel", "__kernel"), name, strings.Join(declared, ", "), strings.Join(b.statements, "\n  "), closing))
	b.shapes = generateShapes(p.random, b.flat, b.usual.size)
	return b.kernel
}

func (b *body) addResult() {
	inputs := slices.Clone(b.params)
	result := b.newParam(b.anyElement(), "global")
	store := b.expand("$p[$i]$lane $op $value;", result)
	if b.chance(20) {
		store = "if (v % 3u != 0) " + store
	}
	b.add(store)
	// A read after the write shows whether two parameters are one buffer.
	if len(inputs) > 0 && b.chance(25) {
		input := pick(b.random, inputs...)
		input.readLate = true
		b.add(b.mix(b.load(input, b.index)))
		b.add(b.expand("$p[$i]$lane $op $value;", result))
	}
}

// simpleSteps hide nothing, so gocl should be able to prove facts about a kernel made of them.
var simpleSteps = []func(*body){
	func(b *body) { b.addTemplate("for (uint j = 0; j < (i & 3); j++) v = v * 5u + j;", nil) },
	func(b *body) { b.addTemplate("while (v % 4u != 0) v++;", nil) },
	func(b *body) { b.addTemplate("if (v % 5u == 0) return;", nil) },
	func(b *body) { b.addTemplate("v = v & 2u ? rotate(v, 3u) : min(v, 999u);", nil) },
	func(b *body) { b.addTemplate("#define $M 41u@v = v * $M + 1u;", nil) },
	func(b *body) { b.addTemplate("uint $f(uint x) { return x * 7u + (x >> 3); }@v = $f(v);", nil) },
	func(b *body) { b.addTemplate("$p[$i]$lane $op $value;", b.newParam(b.anyElement(), "global")) },
	func(b *body) {
		b.addTemplate("if (v & 4u) $p[$i]$lane $op $value;", b.newParam(b.anyElement(), "global"))
	},
	func(b *body) {
		p := b.newParam(b.anyElement(), pick(b.random, "global", "global const", "global const", "constant"))
		p.shared = true
		b.add("if (n > 0) " + b.mix(b.load(p, pick(b.random, "(i + 1) % n", "n - 1 - i % n", "0"))))
	},
}

func (b *body) add(statement string) { b.statements = append(b.statements, statement) }

func (b *body) addTemplate(template string, p *param) { b.add(b.expand(template, p)) }

func (b *body) anyElement() *element {
	if b.chance(75) {
		return b.usual
	}
	return pick(b.random, elements...)
}

func (b *body) newParam(e *element, qualifier string) *param {
	b.declareOnce(e.typedef)
	p := &param{name: fmt.Sprint("p", len(b.params)), qualifier: qualifier, element: e}
	b.params = append(b.params, p)
	return p
}

func (b *body) mix(number string) string { return "v = v * 31u + " + number + ";" }

// load goes through int, since a negative float has no uint.
func (b *body) load(p *param, index string) string {
	p.read = true
	l := pick(b.random, p.lanes...)
	if l.scalar == "float" {
		return fmt.Sprintf("(uint)(int)%s[%s]%s", p.name, index, l.selector)
	}
	return fmt.Sprintf("(uint)%s[%s]%s", p.name, index, l.selector)
}

// expand fills a template in and returns its statements. What comes before an @ is declared ahead of the kernels.
//
//	$M $f           new names for a macro, and for a function, type or label
//	$i              the index of the work-item's element
//	$p $T           the name and element type of p, which the template must write
//	$lane $op       a selector of p's element, or none, and an assignment operator
//	$value $V       something to assign there, made from v, and its type
func (b *body) expand(template string, p *param) string {
	words := []string{"$M", b.newName("MACRO"), "$f", b.newName("name"), "$i", b.index}
	if p != nil {
		words = append(words, b.storeWords(p)...)
		p.written = true
		p.read = p.read || !strings.Contains(template, "$op")
	}
	text := strings.NewReplacer(words...).Replace(template)
	if declaration, statements, found := strings.Cut(text, "@"); found {
		b.declareOnce(declaration)
		return statements
	}
	return text
}

func (b *body) storeWords(p *param) []string {
	l := pick(b.random, p.lanes...)
	op, valueType, value := "=", l.scalar, "("+l.scalar+")(v % 251u + 1u)"
	switch {
	case b.chance(25):
		op, p.read = pick(b.random, "+=", "-="), true
	case len(p.lanes) == 1 || b.chance(40):
	case p.typedef == "":
		l.selector, valueType, value = "", p.element.name, "("+p.element.name+")("+value+")"
	default:
		l.selector, valueType, value = "", p.element.name, b.newName("whole")
		b.add(valueType + " " + value + ";")
		for i, member := range p.lanes {
			b.add(fmt.Sprintf("%s%s = (%s)(v %% 251u + %du);", value, member.selector, member.scalar, i))
		}
	}
	return []string{"$p", p.name, "$T", p.element.name, "$lane", l.selector, "$op", op, "$value", value, "$V", valueType}
}
