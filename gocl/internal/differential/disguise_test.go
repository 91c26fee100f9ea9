package differential

import "strings"

// A disguise changes the text of a one-line statement, and not its meaning.
type disguise struct {
	name  string
	apply func(p *program, statement string) string
}

func between(before, after string) func(*program, string) string {
	return func(_ *program, statement string) string { return before + statement + after }
}

func spaced(space, statement string) string {
	return space + strings.ReplaceAll(statement, " ", space)
}

func spliced(splice string) func(*program, string) string {
	return func(p *program, statement string) string {
		var text strings.Builder
		for _, c := range statement {
			if text.WriteRune(c); p.chance(25) {
				text.WriteString(splice)
			}
		}
		return text.String() + "\n"
	}
}

var disguises = []disguise{
	{"comment with a backslash", between("// swallows a line \\\n/*\n", " // */")},
	{"comment with two backslashes", between("// swallows a blank line \\\\\n\n", "")},
	{"comment with a backslash and a space", between("// swallows a line \\ \nreturn;\n", "")},
	{"comment with a trigraph", between("// may swallow a line ??/\nv++;\n", "")},
	{"comment ended by a splice", between("/* ends here *\\\n/ ", " /* and here */")},
	{"comment ended by a carriage return", between("// ends here\r", "")},
	{"comment marks in a line comment", between("// /*\n", " // */")},
	{"comment marks in strings", between("v += sizeof(\"/*\"); ", " v += sizeof(\"*/\");")},
	{"quotes in characters", between("v += '\"'; ", " v += '\"';")},
	{"apostrophe under #if 0", between("\n#if 0\nit's }\n#endif\n", " // it's")},
	{"comment mark in #warning", between("\n#warning a/*.cl\n", " /* */")},
	{"comment mark in a first #warning", func(p *program, statement string) string {
		p.declareOnce("#warning a/*.cl")
		return statement
	}},
	{"comments as spaces", func(_ *program, statement string) string { return spaced("/**/", statement) }},
	{"spliced tokens", spliced("\\\n")},
	{"tabs and form feeds", func(p *program, statement string) string {
		return spaced(pick(p.random, "\t", "\f", "\v"), statement)
	}},
	{"no-break spaces", func(p *program, statement string) string {
		if p.noBreakSpace {
			return spaced("\u00a0", statement)
		}
		return statement
	}},
	{"CRLF", func(p *program, statement string) string {
		p.crlf = true
		return spliced("\\\n")(p, statement)
	}},
	{"byte order mark", func(p *program, statement string) string {
		p.byteOrderMark = true
		return statement
	}},
}

func (p *program) disguise(k *kernel, statement string) string {
	d := pick(p.random, disguises...)
	k.tricks = append(k.tricks, d.name)
	return d.apply(p, statement)
}
