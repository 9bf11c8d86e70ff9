// Package agreement holds the tests that compare the bundled grammars with each
// language's own parser. By default they read a small sample of the files that
// come with the tools on PATH. To measure on whole folders:
//
//	go test ./internal/dev/agreement -v -sample 0 -corpus python=/some/folder
package agreement
