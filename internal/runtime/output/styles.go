package output

import (
	"strings"
	"sync"

	"gzl/internal/table"
)

// styles numbers the styles of all grammars alike, so that the spans of a guest need no translation.
var styles struct {
	sync.Mutex
	list  []table.Style
	index map[string]table.StyleID
}

// StyleID returns the number that a style has in spans.
func StyleID(s table.Style) table.StyleID {
	styles.Lock()
	defer styles.Unlock()
	if styles.index == nil {
		styles.list, styles.index = []table.Style{{}}, map[string]table.StyleID{"": 0}
	}
	key := strings.Join(append([]string{s.Type}, s.Modifiers...), ".")
	id, ok := styles.index[key]
	if !ok {
		id = table.StyleID(len(styles.list))
		styles.index[key] = id
		styles.list = append(styles.list, s)
	}
	return id
}

// Styles lists the styles of all the grammars loaded so far. Later calls give the same list, or a longer one.
func Styles() []table.Style {
	styles.Lock()
	defer styles.Unlock()
	return styles.list[:len(styles.list):len(styles.list)]
}
