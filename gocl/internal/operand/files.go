package operand

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/filetype"
	"github.com/gocl/gocl/gocl/internal/npy"
	"github.com/gocl/gocl/gocl/internal/picture"
	"github.com/gocl/gocl/gocl/internal/scalar"
)

// readFile gives a file's type, if its start or its name tells, and reads on only if that is a wanted one.
func readFile(path string, wanted ...*filetype.Type) ([]byte, *filetype.Type, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, filetype.Of(path, nil), err
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	head, err := reader.Peek(filetype.HeadSize)
	t := filetype.Of(path, head)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, t, err
	case !slices.Contains(wanted, t):
		return nil, t, nil
	}
	data, err := io.ReadAll(reader)
	return data, t, err
}

// readArray takes a list of numbers, or else the name of a file.
func readArray(word string, t *scalar.Type) (npy.Array, error) {
	list, listErr := parseList(word, t)
	if !errors.Is(listErr, errNotANumber) && filetype.Of(word, nil) == nil {
		return list, listErr
	}
	const takes = "a pointer takes a list such as 1,2,3, a .npy file, zeros:N or null"
	file, found, err := readFile(word, filetype.NPY)
	switch {
	case found == nil && (err == nil || errors.Is(err, fs.ErrPermission)):
		return npy.Array{}, errors.Join(err, fmt.Errorf("%s is a file of no known format; %s", word, takes))
	case found == nil:
		return npy.Array{}, fmt.Errorf("%w; %s", listErr, takes)
	case found != filetype.NPY:
		return npy.Array{}, errors.Join(err, found.NotAnArray(word))
	case err != nil:
		return npy.Array{}, err
	}
	array, err := npy.Decode(file)
	if err == nil {
		array, err = convert(array, t)
	}
	if err != nil {
		return npy.Array{}, fmt.Errorf("%s: %w", word, err)
	}
	return array, nil
}

func (o *Operand) loadPicture(path string, device gocl.DeviceInfo) error {
	file, found, err := readFile(path, filetype.PNG, filetype.JPEG)
	switch {
	case err != nil:
		return err
	case found == nil:
		return fmt.Errorf("%s is not a PNG or JPEG image", path)
	case found != filetype.PNG && found != filetype.JPEG:
		return found.NotAPicture(path)
	}
	width, height, err := picture.Size(file)
	if err == nil {
		if err := checkPictureSize([]int{width, height}, device); err != nil {
			return err
		}
		o.picture, err = picture.Decode(file)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read as %s: %w", path, found.Name, err)
	}
	return nil
}
