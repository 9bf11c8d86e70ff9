//go:build !windows

package main

// enableEscapes has nothing to do outside Windows.
func enableEscapes() {}
