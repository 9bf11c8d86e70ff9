package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/workspace"
)

// settings are the options of docs/protocol.md.
type settings struct {
	bundled  []string
	packages []string

	// Only initialize sets these.
	dynamicRegistration bool
	notifications       []string
	loneCRIsText        bool
}

// read takes in the options of a JSON object. Each one that is wrong gives a message and changes nothing.
func (o *settings) read(options map[string]json.RawMessage) (mistakes []string) {
	const list, flag = "a list of strings", "true or false"
	known := map[string]struct {
		set  func(json.RawMessage) bool
		want string
	}{
		"bundled":             {into(&o.bundled), list},
		"packages":            {into(&o.packages), list},
		"dynamicRegistration": {into(&o.dynamicRegistration), flag},
		"notifications":       {into(&o.notifications), list},
		"loneCRIsText":        {into(&o.loneCRIsText), flag},
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		option, ok := known[name]
		if !ok {
			mistakes = append(mistakes, fmt.Sprintf("there is no option %.50q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", ")))
		} else if !option.set(options[name]) {
			mistakes = append(mistakes, fmt.Sprintf("the option %s must be %s, so it is ignored", name, option.want))
		}
	}
	for _, name := range o.bundled {
		if _, ok := registry.BundledSet().Named(name); !ok && name != "*" && options["bundled"] != nil {
			names := lists.Map(registry.BundledSet(), func(e registry.Entry) string { return e.Name })
			mistakes = append(mistakes, fmt.Sprintf("no bundled language is called %.50q; there are %s", name, strings.Join(names, ", ")))
		}
	}
	return mistakes
}

// into returns a function that decodes an option, and reports whether it had the right type.
func into[T any](option *T) func(json.RawMessage) bool {
	return func(raw json.RawMessage) bool {
		var value T
		if string(raw) == "null" {
			return true
		}
		if json.Unmarshal(raw, &value) != nil && string(raw) != "{}" { // Lua may write an empty list so
			return false
		}
		*option = value
		return true
	}
}

// enables reports whether the client should attach to the files of a language.
func (o *settings) enables(entry registry.Entry) bool {
	return entry.Origin != registry.Bundled || entry.Name == workspace.GrammarLanguage || slices.ContainsFunc(o.bundled, func(name string) bool {
		named, _ := registry.BundledSet().Named(name)
		return name == "*" || named.Name == entry.Name
	})
}

// members returns those of a JSON object. Any other value has none: Lua writes an empty table as [].
func members(raw []byte) (all map[string]json.RawMessage) {
	_ = json.Unmarshal(raw, &all)
	return all
}

func (s *session) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	// A client may send its whole section of settings, which has some that only it reads.
	section := members(members(params.Settings)["gzl"])
	maps.DeleteFunc(section, func(name string, _ json.RawMessage) bool { return name != "bundled" && name != "packages" })
	options := *s.settings.Load()
	for _, mistake := range options.read(section) {
		s.alert(mistake)
	}
	if before := s.settings.Swap(&options); !slices.Equal(before.packages, options.packages) {
		s.scan()
	}
	s.LanguagesChanged()
	return nil
}

// scan tells the workspace where to look for grammars.
func (s *session) scan() {
	s.workspace.SetFolders(s.folders, lists.Map(s.settings.Load().packages, registry.FSPath))
}
