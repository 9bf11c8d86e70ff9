package phrase

import (
	"slices"
	"strconv"
	"strings"
)

// Differing returns the smallest nodes of two S-expressions that have one name and hold all their differences.
func Differing(a, b string) [2]string {
	for {
		x, y := items(a), items(b)
		i := 0
		for i < min(len(x), len(y)) && x[i] == y[i] {
			i++
		}
		if i == 0 || i == len(x) || len(x) != len(y) || !slices.Equal(x[i+1:], y[i+1:]) || !sameName(x[i], y[i]) {
			return [2]string{a, b}
		}
		a, b = x[i], y[i]
	}
}

func sameName(a, b string) bool {
	x, _, _ := strings.Cut(a, " ")
	y, _, _ := strings.Cut(b, " ")
	return x == y && strings.HasPrefix(x, "(")
}

// items splits a node into its name and its children.
func items(node string) (list []string) {
	node = strings.TrimSuffix(strings.TrimPrefix(node, "("), ")")
	start, depth := 0, 0
	for i := 0; i < len(node); i++ {
		switch node[i] {
		case '"':
			quoted, _ := strconv.QuotedPrefix(node[i:])
			i += max(len(quoted)-1, 0)
		case '(':
			depth++
		case ')':
			depth--
		case ' ':
			if depth == 0 {
				list, start = append(list, node[start:i]), i+1
			}
		}
	}
	return append(list, node[start:])
}
