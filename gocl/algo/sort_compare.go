package algo

const (
	keysOfComparingGroup = 16
	minComparedWidth     = 1024
	comparisonsForUnit   = 1 << 20
)

// suitsComparing reports whether a GPU would be mostly idle while it sorted s in any other way.
func (sh shape) suitsComparing(s sorting) bool {
	return !sh.serial() && s.width >= minComparedWidth && s.src.keys.n <= sh.units*comparisonsForUnit/s.width &&
		s.rows() <= tiles(sh.units, 8)
}

// comparingSort plans the kernel of sort_compare.cl, which cannot work in place.
func (j *job) comparingSort(s sorting) {
	if s.dst.keys.typ != nil {
		s.src.keys = j.snapshot(s.src.keys)
	}
	if s.src.payloads.typ != nil {
		s.src.payloads = j.snapshot(s.src.payloads)
	}
	j.launch(s.program("sort_compare", "OWNED", keysOfComparingGroup), "place_keys",
		s.rows()*tiles(s.width, keysOfComparingGroup), s.args(keysOfComparingGroup)...)
}
