package importer

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"gzl/internal/lazy"
)

// escapePattern matches the escapes of C, Python and ANTLR, which do not disagree.
var escapePattern = lazy.Regexp(`^\\(?:u\{([[:xdigit:]]{1,6})\}|u([[:xdigit:]]{4})|U([[:xdigit:]]{8})|x([[:xdigit:]]{1,2})|([0-7]{1,3}))`)

// nextCharacter decodes the character or escape at the front of text.
func nextCharacter(text string) (r rune, rest string) {
	if m := escapePattern().FindStringSubmatch(text); m != nil {
		code, _ := strconv.ParseUint(m[5], 8, 32)
		if m[5] == "" {
			code, _ = strconv.ParseUint(m[1]+m[2]+m[3]+m[4], 16, 32)
		}
		return rune(min(code, unicode.MaxRune)), text[len(m[0]):]
	}
	if len(text) > 1 && text[0] == '\\' {
		if i := strings.IndexByte("abfnrtv", text[1]); i >= 0 {
			return rune("\a\b\f\n\r\t\v"[i]), text[2:]
		}
		text = text[1:]
	}
	r, size := utf8.DecodeRuneInString(text)
	return r, text[size:]
}

func isQuoted(text string) bool { return text[0] == '"' || text[0] == '\'' }

// unquote returns the characters of a quoted text.
func unquote(quoted string) []rune {
	var runes []rune
	for text := quoted[1 : len(quoted)-1]; text != ""; {
		var r rune
		r, text = nextCharacter(text)
		if n := len(runes); n > 0 && utf16.DecodeRune(runes[n-1], r) != utf8.RuneError { // as Java writes a character past U+FFFF
			runes, r = runes[:n-1], utf16.DecodeRune(runes[n-1], r)
		}
		runes = append(runes, r)
	}
	return runes
}

// regexCharacter writes a character for a regex, escaping it if it is one of special.
func regexCharacter(r rune, special string) string {
	if i := strings.IndexRune("\f\n\r\t", r); i >= 0 {
		return `\` + "fnrt"[i:i+1]
	}
	switch {
	case r == ' ' && special == specialOutsideClass:
		return "[ ]"
	case strings.ContainsRune(special, r):
		return `\` + string(r)
	case !unicode.IsPrint(r) || unicode.IsMark(r) || r == utf8.RuneError:
		return fmt.Sprintf(`\x{%X}`, r)
	}
	return string(r)
}

const (
	specialOutsideClass = `\/.+*?()|[]{}^$`
	specialInClass      = `\/[]^-$`
)
