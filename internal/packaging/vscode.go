package packaging

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"gzl/internal/registry"
	"gzl/internal/table/editing"
)

// gzlExtension is the publisher and name in editors/vscode/package.json.
const gzlExtension = "gzl.gzl"

// The two files that make a zip archive a .vsix. What goes into them has been checked to need no quoting.
const (
	contentTypes = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".gzc" ContentType="application/octet-stream"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`
	vsixManifest = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="%s" Version="%s" Publisher="%s"/>
    <DisplayName>%s</DisplayName>
    <Description>%s</Description>
    <Categories>Programming Languages</Categories>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="` + vscodeVersions + `"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionDependencies" Value="` + gzlExtension + `"/>
    </Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
  </Assets>
</PackageManifest>
`
	vscodeVersions = "^1.91.0"
)

type object = map[string]any

// VSIX returns a VS Code extension. The same grammars give the same bytes.
func (p *Package) VSIX() ([]byte, error) {
	files := append(p.grammarFiles(), File{"README.md", fmt.Appendf(nil, "# %s\n\n%s It needs the gzl extension.\n", p.Name(), p.summary())})
	documents := map[string]object{"package.json": p.manifest()}
	for _, g := range p.languages {
		documents[syntaxPath(g.Language.Name)] = syntax(g.Language.Name, editing.Of(g))
	}
	for _, path := range slices.Sorted(maps.Keys(documents)) {
		data, err := json.MarshalIndent(documents[path], "", "  ")
		if err != nil {
			return nil, err
		}
		files = append(files, File{path, data})
	}
	for i := range files {
		files[i].Path = "extension/" + files[i].Path
	}
	manifest := fmt.Appendf(nil, vsixManifest, p.extensionName(), p.version, p.publisher, p.Name(), p.summary())
	return archive(append(files, File{"extension.vsixmanifest", manifest}, File{"[Content_Types].xml", []byte(contentTypes)}))
}

// IsVSIX reports whether a file starts as those of VSIX do: as a zip archive whose first entry is a compiled grammar.
func IsVSIX(start []byte) bool {
	const nameOffset = 30 // in the header of an entry
	return bytes.HasPrefix(start, []byte("PK")) && bytes.HasPrefix(start[min(nameOffset, len(start)):], []byte("extension/"+registry.PackageFolder+"/"))
}

func (p *Package) extensionName() string {
	return "gzl-" + strings.ReplaceAll(strings.ToLower(p.Name()), "_", "-")
}

func (p *Package) manifest() object {
	var languages, syntaxes []object
	defaults := object{}
	for _, g := range p.languages {
		name := g.Language.Name
		extensions, names := plainClaims(g.Language)
		dotted := []string{}
		for _, extension := range extensions {
			dotted = append(dotted, "."+extension)
		}
		languages = append(languages, object{"id": name, "aliases": []string{name}, "extensions": dotted, "filenames": append([]string{}, names...)})
		syntaxes = append(syntaxes, object{"language": name, "scopeName": scopeName(name), "path": syntaxPath(name)})
		defaults["["+name+"]"] = object{"editor.semanticHighlighting.enabled": true}
	}
	return object{
		"name":                  p.extensionName(),
		"displayName":           p.Name(),
		"description":           p.summary(),
		"version":               p.version,
		"publisher":             p.publisher,
		"categories":            []string{"Programming Languages"},
		"engines":               object{"vscode": vscodeVersions},
		"extensionDependencies": []string{gzlExtension},
		"extensionKind":         []string{"workspace"}, // beside the server, which reads its files
		"capabilities":          object{"untrustedWorkspaces": object{"supported": true}},
		"contributes": object{
			"languages":             languages,
			"grammars":              syntaxes,
			"configurationDefaults": defaults,
			"gzlGrammars":           registry.PackageFolder,
		},
	}
}

func scopeName(language string) string  { return "source.gzl-" + language }
func syntaxPath(language string) string { return "syntaxes/" + language + ".json" }

// syntax returns a TextMate grammar of comments and strings, since VS Code's bracket matching does not heed semantic
// tokens. No theme colours its scopes, so a wrong guess does not show.
func syntax(language string, rules *editing.Rules) object {
	const comment, text = "meta.gzl.comment", "meta.gzl.string"
	quote := regexp.QuoteMeta
	patterns := []object{}
	if block := rules.BlockComment; block[0] != "" {
		patterns = append(patterns, object{"name": comment, "begin": quote(block[0]), "end": quote(block[1])})
	}
	if rules.LineComment != "" {
		patterns = append(patterns, object{"name": comment, "match": quote(rules.LineComment) + ".*"})
	}
	for _, pair := range rules.Quotes {
		escapes := []object{{"match": `\\.`}}
		patterns = append(patterns, object{"name": text, "begin": quote(pair[0]), "end": quote(pair[1]) + "|$", "patterns": escapes})
	}
	return object{"scopeName": scopeName(language), "patterns": patterns}
}

func archive(files []File) ([]byte, error) {
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC) // that a zip file can hold
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: earliest}
		header.SetMode(0o644)
		member, err := writer.CreateHeader(header)
		if err == nil {
			_, err = member.Write(file.Data)
		}
		if err != nil {
			return nil, errors.Join(err, writer.Close())
		}
	}
	err := writer.Close()
	return data.Bytes(), err
}
