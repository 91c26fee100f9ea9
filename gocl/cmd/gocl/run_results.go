package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"github.com/gocl/gocl/gocl/internal/operand"
)

// results says where each of a kernel's results goes. It is settled before the run, which may be long.
type results struct {
	saved   []resultFile
	printed []*operand.Operand
}

type resultFile struct {
	path   string
	encode func() ([]byte, error)
}

func planResults(launch *operand.Launch, outputs, meanings []string) (results, error) {
	r := results{printed: launch.Results()}
	for _, text := range meanings {
		o, meaning, err := chooseOperand(launch, "-as", text)
		if err != nil {
			return r, err
		}
		if err := o.Mean(meaning); err != nil {
			return r, usagef("-as %s: %w", text, err)
		}
	}
	for _, output := range outputs {
		o, path, err := chooseOperand(launch, "-o", output)
		if err != nil {
			return r, err
		}
		encode, err := o.Encoder(path)
		if err != nil {
			return r, usageError{err}
		}
		r.saved = append(r.saved, resultFile{path, encode})
		r.printed = slices.DeleteFunc(r.printed, func(other *operand.Operand) bool { return other == o })
	}
	for _, o := range r.printed {
		if o.IsImage() {
			return r, usagef("the result %s is an image: save it with -o %[1]s=FILE.png", o.Param.Name)
		}
	}
	return r, nil
}

var namedValue = regexp.MustCompile(`^(\w+)=(.*)`)

// chooseOperand reads a flag's NAME=VALUE, or a bare VALUE, which is for the last result.
func chooseOperand(launch *operand.Launch, flag, text string) (_ *operand.Operand, value string, _ error) {
	named := namedValue.FindStringSubmatch(text)
	if named == nil {
		all := launch.Results()
		if len(all) == 0 {
			return nil, "", usagef("%s %s: the kernel writes nothing", flag, text)
		}
		return all[len(all)-1], text, nil
	}
	for _, o := range launch.Operands {
		if o.Param.Name == named[1] && o.Writable() {
			return o, named[2], nil
		}
	}
	return nil, "", usagef("%s %s: the kernel writes no parameter named %s", flag, text, named[1])
}

func (r results) save() error {
	for _, file := range r.saved {
		data, err := file.encode()
		if err != nil {
			return fmt.Errorf("encoding %s: %w", file.path, err)
		}
		if err := writeWhole(file.path, data); err != nil {
			return err
		}
	}
	return nil
}

func (r results) print(w io.Writer, times *timings, asJSON bool) error {
	if asJSON {
		byName := map[string]*operand.Operand{}
		for _, o := range r.printed {
			byName[o.Param.Name] = o
		}
		return writeJSON(w, struct {
			Results map[string]*operand.Operand
			Time    *timings `json:",omitempty"`
		}{byName, times})
	}
	var text bytes.Buffer
	for _, o := range r.printed {
		if len(r.printed) > 1 {
			text.WriteString(o.Param.Name + ":\n")
		}
		text.Write(o.Text())
	}
	_, err := text.WriteTo(w)
	if times != nil {
		fmt.Fprint(os.Stderr, times)
	}
	return err
}
