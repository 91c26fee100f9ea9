// Package filetype tells a file's format, so that one which gocl does not read can be named with a way to convert it.
package filetype

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// HeadSize is how much of a file's start [Of] looks at.
const HeadSize = 32

// A Type is a file format.
type Type struct {
	Name       string // with its article
	extensions string
	magic      *regexp.Regexp // in which \xNN is a byte
	isPicture  bool
	load       string // Python that makes an array of the file %q
	advice     string // in place of that, or of ImageMagick
}

func starts(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + pattern + `)`) }

// The formats that gocl reads.
var (
	NPY  = &Type{Name: "a NumPy array", extensions: ".npy", magic: starts(`\x93NUMPY`)}
	PNG  = picture("a PNG image", ".png", `\x89PNG`)
	JPEG = picture("a JPEG image", ".jpg .jpeg", `\xff\xd8\xff`)
)

func picture(name, extensions, magic string) *Type {
	return &Type{Name: name, extensions: extensions, magic: starts(magic), isPicture: true}
}

var types = []*Type{
	NPY, PNG, JPEG,
	{Name: "a NumPy .npz archive", extensions: ".npz", magic: starts(`PK\x03\x04`),
		advice: "it is a zip of .npy files, so unpack it with: python -m zipfile -e %q ."},
	{Name: "a CSV table", extensions: ".csv", load: `numpy.loadtxt(%q, delimiter=",")`},
	{Name: "a text table", extensions: ".tsv .txt", load: `numpy.loadtxt(%q)`},
	{Name: "a JSON file", extensions: ".json", load: `json.load(open(%q))`},
	{Name: "a spreadsheet", extensions: ".xlsx .xls .ods", load: `pandas.read_excel(%q).to_numpy()`},
	{Name: "a Parquet table", extensions: ".parquet", magic: starts(`PAR1`), load: `pandas.read_parquet(%q).to_numpy()`},
	{Name: "a MATLAB file", extensions: ".mat", magic: starts(`MATLAB `), load: `scipy.io.loadmat(%q)["NAME"]`},
	{Name: "an HDF5 file", extensions: ".h5 .hdf5", magic: starts(`\x89HDF`), load: `h5py.File(%q)["NAME"]`},
	{Name: "a PyTorch file", extensions: ".pt .pth", load: `torch.load(%q).numpy()`},
	{Name: "a safetensors file", extensions: ".safetensors", load: `safetensors.numpy.load_file(%q)["NAME"]`},
	{Name: "a Python pickle", extensions: ".pkl .pickle", load: `pickle.load(open(%q, "rb"))`},
	{Name: "a WAV recording", extensions: ".wav", magic: starts(`RIFF....WAVE`), load: `scipy.io.wavfile.read(%q)[1]`},
	{Name: "a file of raw bytes", extensions: ".bin .raw .dat", load: `numpy.fromfile(%q, dtype="float32")`},
	{Name: "a gzip file", extensions: ".gz", magic: starts(`\x1f\x8b`), advice: "unpack it with: gzip -dk %q"},
	picture("an AVIF image", ".avif", `....ftypavi[fs]`),
	picture("a HEIF image", ".heic .heif", `....ftyp(hei[cx]|mif1)`),
	picture("a WebP image", ".webp", `RIFF....WEBP`),
	picture("a TIFF image", ".tif .tiff", `II\*\x00|MM\x00\*`),
	picture("a GIF image", ".gif", `GIF8[79]a`),
	picture("a BMP image", ".bmp", `BM....\x00{4}`),
	picture("a JPEG XL image", ".jxl", `\xff\x0a|....JXL `),
	picture("an OpenEXR image", ".exr", `v/1\x01`),
	picture("a Netpbm image", ".pbm .pgm .ppm .pnm", `P[1-6]\s`),
	{Name: "an SVG drawing", extensions: ".svg", isPicture: true},
	{Name: "a camera's raw file", extensions: ".dng .cr2 .cr3 .nef .arw .raf .orf .rw2", isPicture: true},
}

// Of goes by a file's first bytes, and else by its name. It is nil if neither tells.
func Of(path string, head []byte) *Type {
	var text []rune
	for _, b := range head[:min(len(head), HeadSize)] {
		text = append(text, rune(b))
	}
	byContent := find(func(t *Type) bool { return t.magic != nil && t.magic.MatchString(string(text)) })
	byName := find(func(t *Type) bool {
		return slices.Contains(strings.Fields(t.extensions), strings.ToLower(filepath.Ext(path)))
	})
	// A format with no magic of its own may be stored as another: a spreadsheet is a zip, a raw photo a TIFF.
	isRead := byContent == NPY || byContent == PNG || byContent == JPEG
	if byContent == nil || byName != nil && byName.magic == nil && !isRead {
		return byName
	}
	return byContent
}

func find(is func(*Type) bool) *Type {
	if i := slices.IndexFunc(types, is); i >= 0 {
		return types[i]
	}
	return nil
}

// NotAnArray is the error for a file of this type that was given in place of a .npy file.
func (t *Type) NotAnArray(path string) error {
	advice, load := t.advice, t.load
	if t.isPicture {
		load = `numpy.asarray(PIL.Image.open(%q))`
	}
	if advice == "" {
		advice = `convert it in Python with: numpy.save("data.npy", ` + load + ")"
	}
	return fmt.Errorf("%s is %s, not a .npy file; %s", path, t.Name, fmt.Sprintf(advice, path))
}

// NotAPicture is the error for a file of this type that was given in place of a PNG or a JPEG.
func (t *Type) NotAPicture(path string) error {
	advice := "only a pointer takes an array of numbers"
	switch {
	case t.isPicture:
		advice = fmt.Sprintf("convert it with ImageMagick: magick %q image.png", path)
	case t == NPY:
		advice = fmt.Sprintf(`convert it in Python with: PIL.Image.fromarray(numpy.load(%q)).save("image.png")`, path)
	case t.advice != "":
		advice = fmt.Sprintf(t.advice, path)
	}
	return fmt.Errorf("%s is %s, not a PNG or JPEG image; %s", path, t.Name, advice)
}
