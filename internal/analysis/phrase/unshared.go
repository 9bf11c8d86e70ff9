package phrase

import "gzl/analysis/diag"

// An extent names a node by the tokens that it covers.
type extent struct {
	name       string
	start, end int
}

// Unshared returns the inner nodes of some parses of one text that another parse has no like of: of that name, over the same tokens.
func Unshared(parses ...*diag.Tree) map[*diag.Tree]bool {
	holders := map[extent]int{} // how many parses have such a node
	nodes := make([]map[extent][]*diag.Tree, len(parses))
	for i, parse := range parses {
		nodes[i] = map[extent][]*diag.Tree{}
		index(parse, 0, nodes[i])
		for at := range nodes[i] {
			holders[at]++
		}
	}
	unshared := map[*diag.Tree]bool{}
	for _, byExtent := range nodes {
		for at, list := range byExtent {
			for _, node := range list {
				if holders[at] < len(parses) {
					unshared[node] = true
				}
			}
		}
	}
	return unshared
}

// index files the inner nodes from n down by extent, and returns the number of the token after n.
func index(n *diag.Tree, start int, nodes map[extent][]*diag.Tree) int {
	if n.Leaf {
		return start + 1
	}
	end := start
	for _, child := range n.Children {
		end = index(child, end, nodes)
	}
	at := extent{n.Name, start, end}
	nodes[at] = append(nodes[at], n)
	return end
}
