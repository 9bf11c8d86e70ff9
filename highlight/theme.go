package highlight

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gzl/parser"
)

// A Theme gives styles a look. A key is a type, or a type and one modifier as
// in "variable.readonly"; the keys "text" and "background" colour an HTML page.
type Theme map[string]Look

// A Look is how a style appears.
type Look struct {
	color                   string // one of terminalColors, "#rrggbb", or empty
	bold, italic, underline bool
}

// terminalColors are in ANSI order. "gray" is bright black.
var terminalColors = []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "gray"}

// builtinThemes has a column for each of ThemeNames.
var builtinThemes = []struct {
	keys  string
	looks [3]string
}{
	{"text", [3]string{"", "#d8dce3", "#23272e"}},
	{"background", [3]string{"", "#1b1e24", "#ffffff"}},
	{"keyword modifier", [3]string{"magenta", "#cf94f0", "#8a2bb8"}},
	{"string", [3]string{"green", "#9bd08a", "#22702c"}},
	{"regexp escape", [3]string{"red", "#f0918a", "#b8322a"}},
	{"number constant enumMember", [3]string{"yellow", "#eab072", "#9a5200"}},
	{"comment", [3]string{"gray", "italic #8b93a1", "italic #69707d"}},
	{"comment.documentation", [3]string{"italic gray", "italic #93ab9c", "italic #52705d"}},
	{"function method", [3]string{"blue", "#7db8f5", "#1a5cc2"}},
	{"function.declaration method.declaration", [3]string{"bold blue", "bold #7db8f5", "bold #1a5cc2"}},
	{"type class enum interface struct typeParameter namespace", [3]string{"bold cyan", "#62cfc3", "#08726e"}},
	{"property event", [3]string{"cyan", "#a5d5ee", "#24617f"}},
	{"parameter", [3]string{"italic", "italic #e3c9a5", "italic #74522a"}},
	{"variable.declaration", [3]string{"bold", "bold", "bold"}},
	{"decorator macro label", [3]string{"bold yellow", "#e6d27a", "#7d6500"}},
	{"operator", [3]string{"", "#a9b8d0", "#4a5870"}},
}

// ThemeNames lists the built-in themes. The first uses the terminal's own palette.
func ThemeNames() []string { return []string{"terminal", "dark", "light"} }

// BuiltinTheme returns the theme with one of ThemeNames.
func BuiltinTheme(name string) (Theme, bool) {
	column := slices.Index(ThemeNames(), name)
	if column < 0 {
		return nil, false
	}
	theme := Theme{}
	for _, row := range builtinThemes {
		var look Look
		if err := look.UnmarshalText([]byte(row.looks[column])); err != nil {
			panic(err)
		}
		for key := range strings.FieldsSeq(row.keys) {
			theme[key] = look
		}
	}
	return theme, true
}

// ParseTheme reads a JSON object such as {"keyword": "bold #aa00ff", "comment": "italic gray"}.
func ParseTheme(data []byte) (Theme, error) {
	var theme Theme
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), byteOrderMark)), &theme); err != nil {
		return nil, err
	}
	for key := range theme {
		if key == "" || strings.Count(key, ".") > 1 || strings.ContainsFunc(key, func(r rune) bool { return r != '.' && !isLetter(r) }) {
			return nil, fmt.Errorf("%q is not a type, or a type and one modifier", key)
		}
	}
	return theme, nil
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// UnmarshalText reads a colour and any of "bold", "italic" and "underline", with spaces between.
func (l *Look) UnmarshalText(text []byte) error {
	for word := range strings.FieldsSeq(string(text)) {
		_, isRGB := rgb(word)
		switch {
		case word == "bold":
			l.bold = true
		case word == "italic":
			l.italic = true
		case word == "underline":
			l.underline = true
		case isRGB || slices.Contains(terminalColors, word):
			l.color = word
		default:
			return fmt.Errorf("%q is not bold, italic, underline, #rrggbb or one of %s", word, strings.Join(terminalColors, ", "))
		}
	}
	return nil
}

func rgb(color string) (value uint64, ok bool) {
	digits, ok := strings.CutPrefix(color, "#")
	if !ok || len(digits) != 6 {
		return 0, false
	}
	value, err := strconv.ParseUint(digits, 16, 32)
	return value, err == nil
}

// look lays the looks of a style's modifiers over that of its type, as the CSS cascade does.
func (t Theme) look(style parser.Style) Look {
	look := t[style.Type]
	modifiers := append(make([]string, 0, 8), style.Modifiers...)
	slices.Sort(modifiers)
	for _, modifier := range modifiers {
		over := t[style.Type+"."+modifier]
		if over.color != "" {
			look.color = over.color
		}
		look.bold, look.italic, look.underline = look.bold || over.bold, look.italic || over.italic, look.underline || over.underline
	}
	return look
}

// attributes returns those of the three given texts that the look has.
func (l Look) attributes(bold, italic, underline string) (list []string) {
	if l.bold {
		list = append(list, bold)
	}
	if l.italic {
		list = append(list, italic)
	}
	if l.underline {
		list = append(list, underline)
	}
	return list
}

// ansi returns the escape sequence that turns the look on, or "".
func (l Look) ansi() string {
	codes := l.attributes("1", "3", "4")
	if value, ok := rgb(l.color); ok {
		codes = append(codes, fmt.Sprintf("38;2;%d;%d;%d", value>>16, value>>8&0xFF, value&0xFF))
	} else if l.color == "gray" {
		codes = append(codes, "90")
	} else if l.color != "" {
		codes = append(codes, strconv.Itoa(30+slices.Index(terminalColors, l.color)))
	}
	if len(codes) == 0 {
		return ""
	}
	return "\x1b[" + strings.Join(codes, ";") + "m"
}

// CSS returns the style sheet for what NewHTML writes.
func (t Theme) CSS() string {
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(t)) {
		selector, property := ".gzl ."+key, "color:"
		switch key {
		case "text":
			selector = ".gzl"
		case "background":
			selector, property = ".gzl", "background:"
		}
		rules := t[key].attributes("font-weight:bold", "font-style:italic", "text-decoration:underline")
		if t[key].color != "" {
			rules = append(rules, property+t[key].color)
		}
		if len(rules) > 0 {
			fmt.Fprintf(&b, "%s{%s}\n", selector, strings.Join(rules, ";"))
		}
	}
	return b.String()
}

// pageCSS gives the whole page the theme's colours, with its scroll bars.
func (t Theme) pageCSS() string {
	rules := "margin:0"
	if color := t["text"].color; color != "" {
		rules += ";color:" + color
	}
	css := "h2{font:bold 1em monospace;margin:1em 1em 0}\n"
	if color := t["background"].color; color != "" {
		rules += ";background:" + color
		if value, ok := rgb(color); color == "black" || ok && value>>16+value>>8&0xff+value&0xff < 3*0x80 {
			css += "html{color-scheme:dark}\n"
		}
	}
	return css + "body{" + rules + "}\n"
}
