package main

import "golang.org/x/sys/windows"

// enableEscapes asks a Windows console to obey ANSI sequences, which the older host does not by default.
func enableEscapes() {
	for _, handle := range []windows.Handle{windows.Stdout, windows.Stderr} {
		var mode uint32
		if windows.GetConsoleMode(handle, &mode) == nil {
			_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
		}
	}
}
