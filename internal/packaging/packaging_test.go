package packaging

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/table"
)

// language returns some valid tables under a name, with guests of the given names.
func language(t *testing.T, name string, guests ...string) *table.Grammar {
	t.Helper()
	loaded, err := grammars.Load("json")
	if err != nil {
		t.Fatal(err)
	}
	g, err := table.Decode(loaded.Encode())
	if err != nil {
		t.Fatal(err)
	}
	g.Language = table.Language{Name: name, Globs: []string{"*." + name, "Mainfile", "data/*.txt"}}
	for _, guest := range guests {
		g.Embeds = append(g.Embeds, table.Embed{Language: guest, Guest: table.None, Branch: table.None})
	}
	return g
}

func TestGuestsAreGatheredAndClaimNothing(t *testing.T) {
	host := language(t, "host", "inner", "builtin")
	host.Guests = append(host.Guests, language(t, "", "hidden"))
	known := map[string]*table.Grammar{
		"inner":  language(t, "inner", "deeper", "host"),
		"deeper": language(t, "deeper", "inner"),
		"hidden": language(t, "hidden"),
	}
	p, err := New([]*table.Grammar{host}, "1.0.0", "acme", func(name string) (*table.Grammar, error) { return known[name], nil })
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range p.grammarFiles() {
		claims, err := table.DecodeLanguage(file.Data)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, claims.Name+":"+strings.Join(claims.Globs, ","))
	}
	if want := []string{"host:*.host,Mainfile,data/*.txt", "hidden:", "inner:", "deeper:"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNamesThatCannotBePacked(t *testing.T) {
	for _, test := range [][3]string{
		{"語", "1.0.0", "acme"}, {"../up", "1.0.0", "acme"}, {"gzl", "1.0.0", "acme"}, {"a", "1.0", "acme"}, {"a", "1.0.0", `"<`},
	} {
		if _, err := New([]*table.Grammar{language(t, test[0])}, test[1], test[2], nil); err == nil {
			t.Errorf("%q was packed", test)
		}
	}
}

type manifest struct {
	Name, Publisher, Version string
	ExtensionDependencies    []string
	Contributes              struct {
		GzlGrammars string
		Languages   []struct{ Extensions, Filenames []string }
		Grammars    []struct{ Path string }
	}
}

func readJSON(t *testing.T, files fs.FS, path string, into any) {
	t.Helper()
	data, err := fs.ReadFile(files, path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestExtension(t *testing.T) {
	p, err := New([]*table.Grammar{language(t, "My_calc")}, "1.2.3", "acme", nil)
	if err != nil {
		t.Fatal(err)
	}
	data, err := p.VSIX()
	if err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var got, own manifest
	readJSON(t, files, "extension/package.json", &got)
	readJSON(t, os.DirFS("../../editors/vscode"), "package.json", &own)
	readJSON(t, files, "extension/"+got.Contributes.Grammars[0].Path, new(any))
	claims := got.Contributes.Languages[0]
	if got.Name != "gzl-my-calc" || !slices.Equal(slices.Concat(claims.Extensions, claims.Filenames), []string{".My_calc", "Mainfile"}) {
		t.Errorf("the manifest is %+v", got)
	}
	if !slices.Equal(got.ExtensionDependencies, []string{own.Publisher + "." + own.Name}) {
		t.Errorf("it depends on %v", got.ExtensionDependencies)
	}
	if _, err := fs.Stat(files, "extension/"+got.Contributes.GzlGrammars+"/My_calc.gzc"); err != nil {
		t.Error(err)
	}
	var described struct {
		Identity struct {
			Version string `xml:",attr"`
		} `xml:"Metadata>Identity"`
	}
	text, _ := fs.ReadFile(files, "extension.vsixmanifest")
	if err := xml.Unmarshal(text, &described); err != nil || described.Identity.Version != "1.2.3" {
		t.Errorf("%v in %s", err, text)
	}
}
