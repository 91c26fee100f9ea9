package algo

// maxScatterPart keeps a position along the axis within the 32 bits that atomic functions take.
const maxScatterPart = 1 << 31

func (j *job) scatter(dst, src, indices any, axis int) {
	out, in := j.operand("dst", dst), j.operand("src", src)
	s := j.selection("dst", out, indices, axis)
	if j.err != nil {
		return
	}
	if !stretchesTo(s.dims, withLength(out.dims, s.axis, s.dims[s.axis])) {
		j.refuseShapes("indices", s.indices.dims, "dst", out.dims)
	}
	if !in.isTensor && in.n == sizeOf(s.dims) {
		in = j.fit("src", in, s.dims)
	}
	if !stretchesTo(in.dims, s.dims) {
		j.refuseShapes("src", in.dims, "the places that indices names", s.dims)
	}
	if !j.start() {
		return
	}
	for _, o := range []*operand{&in, &s.indices} {
		if o.overlaps(out) {
			*o = j.snapshot(*o)
		}
	}
	s.indices = j.resident(s.indices)
	j.checkSelection(s)
	if out.host && out.hasGaps() {
		j.update(out, func(out operand) { j.put(out.bits(), in.bits(), s) })
	} else {
		j.put(out.bits(), in.bits(), s)
	}
}

// put plans the copying, so that the last of equal indices counts. A CPU has one thread copy in order. A GPU first
// finds the last position that names each place.
func (j *job) put(dst, src operand, s selection) {
	store := "((global " + dst.typ.name + "*)dst)[" + selected("dst") + "] = x, 0"
	if j.shape.serial() {
		j.each(s.expression(store, append(s.variables("dst", dst, writable), variable{name: "x", operand: src})...), true)
		return
	}
	for low := 0; low < s.dims[s.axis]; low += maxScatterPart {
		part, x := s.part(src, low, min(low+maxScatterPart, s.dims[s.axis]))
		places := withLength(s.indices.dims, s.axis, s.length)
		latest := j.zeros(numberOf[uint32](), sizeOf(places)).viewed(rowMajor(places...))
		along := rowMajor(part.dims[s.axis:]...)
		along.strides = withLength(make([]int, len(along.dims)), 0, 1)
		slot := "((global uint*)latest + " + selected("latest") + ")"

		marking := part.expression("atomic_max("+slot+", (uint)position)",
			append(part.variables("latest", latest, writable), positionIn("position", along))...)
		marking.dims = part.indices.dims
		j.each(marking, false)
		vars := append(part.variables("latest", latest, pointer), part.variables("dst", dst, writable)...)
		vars = append(vars, positionIn("position", along), variable{name: "x", operand: x})
		j.each(part.expression("*"+slot+" == position ? ("+store+") : 0", vars...), false)
	}
}

// part gives positions [low, high) along the axis of the selection, and of src, which is broadcast to it.
func (s selection) part(src operand, low, high int) (selection, operand) {
	if own := s.axis + len(src.dims) - len(s.dims); own >= 0 && src.dims[own] != 1 {
		src = src.viewed(src.ranged(own, low, high))
	}
	s.indices, s.dims = s.indices.viewed(s.indices.ranged(s.axis, low, high)), withLength(s.dims, s.axis, high-low)
	return s, src
}
