package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "THIRD_PARTY_NOTICES.txt"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](txt|md|mit|apache|bsd))?$`)

// writeNotices gathers the licences of Go and of every module that is linked into a platform's binary.
func (r release) writeNotices(t target, path string) error {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	modules, err := r.run(".", t.env(), "go", "list", "-deps", "-f", format, "./cmd/gzl")
	if err != nil {
		return err
	}
	goRoot, err := r.run(".", nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	folders := map[string]string{"Go and its standard library": strings.TrimSpace(goRoot)}
	for line := range strings.Lines(modules) {
		if name, folder, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			folders[name] = folder
		}
	}
	notices := []byte("The gzl program includes the following software.\n")
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		texts, err := licences(folders[name])
		if err != nil {
			return err
		}
		notices = fmt.Appendf(notices, "\n%s\n%s\n%s", name, strings.Repeat("=", len(name)), texts)
	}
	return os.WriteFile(path, notices, 0o666)
}

func licences(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var texts []byte
	for _, entry := range entries {
		if licenceName.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			texts = append(append(texts, '\n'), text...)
		}
	}
	if texts == nil {
		return nil, fmt.Errorf("%s holds no licence", folder)
	}
	return texts, nil
}
