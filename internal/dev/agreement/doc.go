// Package agreement holds the tests that compare the bundled grammars with each
// language's own parser. By default they read a small sample of the files that
// come with the tools on PATH. To measure on whole folders:
//
//	go test ./internal/dev/agreement -v -sample 0 -corpus python=/some/folder
//
// To add a language, add one file that registers it, as toml_test.go does. A judge
// that is not written in Go goes in testdata, and so do the files to read by default.
package agreement
