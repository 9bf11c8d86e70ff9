package workspace

import (
	"hash/maphash"
	"io/fs"

	"gzl/internal/registry"
)

// A digest stands for a file's text. It is zero for a file that cannot be read.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf(text string) digest { return digest(maphash.String(digestSeed, text)) | 1 }

// readFile reads a grammar file from among the open ones, or else from disk.
func readFile(open registry.Files, real string) (string, digest, error) {
	if text, ok := open[real]; ok {
		return text, digestOf(text), nil
	}
	data, err := registry.ReadGrammar(onDisk(real))
	if err != nil {
		return "", 0, err
	}
	text := string(data)
	return text, digestOf(text), nil
}

// sources is the file system of a compilation: it follows links to open buffers,
// and notes what was asked for, found or not.
type sources struct {
	open  registry.Files
	reads map[string]digest // by real path; nil to note nothing
}

func (f sources) Open(name string) (fs.File, error) {
	real := registry.Real(name)
	text, sum, err := readFile(f.open, real)
	if f.reads != nil {
		f.reads[real] = sum
	}
	if err != nil {
		return nil, err
	}
	return registry.OpenText(text)
}
