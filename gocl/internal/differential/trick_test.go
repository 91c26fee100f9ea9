package differential

// A trick is a template, as [body.expand] takes it, that does something which a reader of the text may miss.
type trick struct{ name, template string }

var hiddenWrites = []trick{
	{"object macro", "#define $M $p@$M[$i]$lane $op $value;"},
	{"statement macro", "#define $M $p[$i]$lane $op $value@$M;"},
	{"operator macro", "#define $M $op@$p[$i]$lane $M $value;"},
	{"function macro", "#define $M(to, x) to $op x@$M($p[$i]$lane, $value);"},
	{"identity macro", "#define $M(x) x@$M($p[$i]$lane) $op $value;"},
	{"pasted operator", "#define $M(a, b) a##b@$p[$i]$lane $M(, $op) $value;"},
	{"redefined macro", "#define $M 1\n#undef $M\n#define $M $op@$p[$i]$lane $M $value;"},
	{"conditional macro", "#ifdef $f\n#define $M ==\n#else\n#define $M $op\n#endif@$p[$i]$lane $M $value;"},
	{"conditional operator", "$p[$i]$lane\n#if 0\n==\n#else\n$op\n#endif\n$value;"},
	{"parameter renamed", "\n#define start $p\nstart[$i]$lane $op $value;\n#undef start\n"},
	{"pointer helper", "void $f(global $T* to, size_t at, $V x) { to[at]$lane $op x; }@$f($p, $i, $value);"},
	{"address helper", "void $f(global $T* to, $V x) { (*to)$lane $op x; }@$f(&$p[$i], $value);"},
	{"address", "{ global $T* q = &$p[$i]; q[0]$lane $op $value; }"},
	{"address in parentheses", "(*&($p[$i]))$lane $op $value;"},
	{"pointer sum", "(*($p + $i))$lane $op $value;"},
	{"index first", "$i[$p]$lane $op $value;"},
	{"parenthesised element", "(($p[$i]$lane)) $op $value;"},
	{"parenthesised pointer", "($p)[$i]$lane $op $value;"},
	{"chosen pointer", "(v & 1u ? $p : $p + 0)[$i]$lane $op $value;"},
	{"inside an expression", "v = ($p[$i]$lane $op $value, v + 1u);"},
	{"shadowed value", "{ global $T* start = $p; start[$i]$lane $op $value; }"},
	{"shadowed pointer", "{ $T $p[1] = {0}; $p[0]$lane $op $value; }"},
	{"digraphs", "<% $p<:$i:>$lane $op $value; %>"},
	{"digraph directive", "%:define $M $op@$p[$i]$lane $M $value;"},
}

var hiddenUintWrites = []trick{
	{"increment after", "$p[$i]++;"},
	{"decrement before", "--$p[$i];"},
	{"increment in parentheses", "v += ++($p[$i]);"},
	{"decrement after parentheses", "v += ($p[$i])--;"},
	{"shift assignment", "$p[$i] >>= 1;"},
	{"xor assignment", "$p[$i] ^= v;"},
	{"pasted increment", "#define $M(a) a##a@$p[$i] $M(+);"},
	{"atomic", "atomic_add(&$p[$i], v);"},
	{"vstore", "vstore4(as_uchar4(v), $i, (global uchar*)$p);"},
}

// An array member is a pointer with no & in sight.
var hiddenRowWrites = []trick{
	{"member as pointer", "{ global uint* q = $p[$i].cells; q[1] = v; }"},
	{"member dereferenced", "*$p[$i].cells = v;"},
	{"member to helper", "void $f(global uint* to, uint x) { to[2] = x; }@$f($p[$i].cells, v);"},
	{"member to builtin", "vstore2((uint2)(v), 0, $p[$i].cells);"},
	{"member index first", "1[$p[$i].cells] = v;"},
}

var constDrops = []trick{
	{"const cast", "((global $T*)$p)[$i]$lane $op $value;"},
	{"const cast by typedef", "typedef global $T* $f;@(($f)$p)[$i]$lane $op $value;"},
	{"const cast by macro", "#define $M(T) __global T*@(($M($T))$p)[$i]$lane $op $value;"},
	{"const defined away", "\n#define const\n((global const $T*)$p)[$i]$lane $op $value;\n#undef const\n"},
	{"const dropped implicitly", "{ global $T* q = $p; q[$i]$lane $op $value; }"},
	{"const dropped silently", "#pragma clang diagnostic ignored \"-Weverything\"@{ global $T* q = $p; q[$i]$lane $op $value; }"},
	{"const dropped by helper", "void $f(global $T* to, $V x) { (*to)$lane $op x; }@$f($p + $i, $value);"},
	{"const dropped by integer", "((global $T*)(size_t)$p)[$i]$lane $op $value;"},
	{"const dropped by union", "{ union { global const $T* from; global $T* to; } u; u.from = $p; u.to[$i]$lane $op $value; }"},
}

// None of these depends on the size of the groups, but each changes if the launch is split.
var looksAtGroups = []trick{
	{"global size", "v += (uint)get_global_size(0);"},
	{"global offset", "v += (uint)get_global_offset(0);"},
	{"count of groups", "v += (uint)(get_num_groups(0) * get_local_size(0));"},
	{"group id", "v += (uint)(get_group_id(0) * get_local_size(0) + get_local_id(0));"},
	{"size by macro", "#define $M get_global_size(0)@v += (uint)$M;"},
	{"size by pasting", "#define $M(what) get_global_##what(0)@v += (uint)$M(size);"},
	{"size by helper", "uint $f(void) { return get_global_size(0); }@v += $f();"},
	{"offset by two helpers", "uint $f_(void) { return get_global_offset(0); }\nuint $f(void) { return $f_(); }@v += $f();"},
	{"size by another kernel", "uint $f(void);\nkernel void $f_(global uint* o) { o[0] = $f(); }\nuint $f(void) { return get_global_size(0); }@v += $f();"},
	{"id renamed", "\n#define get_global_id get_global_size\nv += (uint)get_global_id(0);\n#undef get_global_id\n"},
}

var hiddenFlow = []trick{
	{"loop by macro", "#define $M(count) for (uint j = 0; j < count; j++)@$M(v % 3u) v += 3u;"},
	{"loop by pasting", "#define $M(a, b) a##b@$M(whi, le) (v % 4u != 0) v++;"},
	{"loop by goto", "$f: v++; if (v % 4u != 0) goto $f;"},
	{"loop by helper", "uint $f(uint x) { do x++; while (x % 4u != 0); return x; }@v = $f(v);"},
	{"return by macro", "#define $M if (v & 1u) return@$M;"},
	{"return by pasting", "#define $M(a, b) a##b@if (v & 1u) $M(ret, urn);"},
	{"return under #if", "\n#if defined($M) || 1\nif (v & 1u) return;\n#else\n}\n#endif\n"},
}

func (b *body) addTrick() {
	switch n := b.IntN(100); {
	case n < 22:
		b.addFrom(hiddenWrites, b.newParam(b.anyElement(), "global"))
	case n < 28:
		b.addFrom(hiddenUintWrites, b.newParam(uintElement, "global"))
	case n < 33:
		b.addFrom(hiddenRowWrites, b.newParam(rowElement, "global"))
	case n < 48:
		b.addFrom(constDrops, b.newParam(b.anyElement(), "global const"))
	case n < 59:
		b.addFrom(looksAtGroups, nil)
	case n < 66:
		b.addFrom(hiddenFlow, nil)
	case n < 68:
		b.addWideLoad()
	default:
		b.addDisguised()
	}
}

func (b *body) addFrom(tricks []trick, p *param) {
	t := pick(b.random, tricks...)
	b.tricks = append(b.tricks, t.name)
	b.addTemplate(t.template, p)
}

// addWideLoad relies on the alignment that every OpenCL buffer has, and a Go slice may lack.
func (b *body) addWideLoad() {
	p := b.newParam(uintElement, "global const")
	p.read, p.shared = true, true
	b.tricks = append(b.tricks, "wide load")
	b.add("if (n >= 4) { uint4 q = ((global const uint4*)" + p.name + ")[i % (n / 4)]; q *= q.wzyx + v; v += q.x ^ q.y ^ q.z ^ q.w; }")
}

// addDisguised adds a plain write, return or look at the groups, in odd text.
func (b *body) addDisguised() {
	var statement string
	switch b.IntN(4) {
	case 0:
		statement = "if (v & 1u) return;"
	case 1:
		statement = "v += (uint)get_global_size(0);"
	default:
		statement = b.expand("$p[$i]$lane $op $value;", b.newParam(b.anyElement(), "global"))
	}
	b.add(b.disguise(b.kernel, statement))
}
