// Package version holds the number of this release.
package version

// Number is also the newest heading in CHANGELOG.md and the extension's version; a test checks both.
const Number = "0.3.0"
