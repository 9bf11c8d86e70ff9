package visible

import "testing"

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\nc\r\n日本\uFFFD": "a\tb\nc\r\n日本\uFFFD",
		"\x1b[2J\x00\x7f":     "␛[2J␀␡",
		"a\rb\r":              "a␍b␍",
		"\u009b1m\x9b\xff":    "\uFFFD1m\uFFFD\uFFFD",
	} {
		if got := String(text); got != want {
			t.Errorf("String(%q) = %q, want %q", text, got, want)
		}
	}
}
