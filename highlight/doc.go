// Package highlight turns a parser's spans into ANSI, HTML or a list, with themes for the first two.
// For editors it has a [Document], which is coloured incrementally as it changes, and the [Names] of a text.
package highlight
