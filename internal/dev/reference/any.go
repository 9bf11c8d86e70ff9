package reference

import "slices"

// fillAny turns each $any into a choice of tokens, now that all the rules are known.
func (g *Grammar) fillAny() {
	var used []*token
	type visit struct {
		*rule
		scope
	}
	visited := []visit{{g.start, g.enter(0, g.start)}}
	for i := 0; i < len(visited); i++ {
		in := visited[i].scope
		visited[i].body.walkLive(func(e *expr) {
			switch {
			case e.op == opRule && !slices.Contains(visited, visit{e.rule, g.enter(in, e.rule)}):
				visited = append(visited, visit{e.rule, g.enter(in, e.rule)})
			case e.op == opToken && (in != 0 || g.trivia == nil) && g.isOrdinary(e.token) && !slices.Contains(used, e.token):
				used = append(used, e.token)
			}
		})
	}
	for _, e := range g.wildcards {
		except := e.kids
		e.op, e.kids = opChoice, nil
		for _, t := range used {
			if !slices.ContainsFunc(except, func(kid *expr) bool { return kid.names(t) }) {
				e.kids = append(e.kids, &expr{span: e.span, op: opToken, token: t, slot: e.slot})
			}
		}
		g.idleAny = g.idleAny || e.kids == nil
	}
	g.wildcards = nil
}

// walkLive passes over what $never rules out, and the tokens that an $any leaves out.
func (e *expr) walkLive(visit func(*expr)) {
	if e == nil || e.op == opAny || !e.possible() {
		return
	}
	visit(e)
	for _, kid := range e.kids {
		kid.walkLive(visit)
	}
	e.sep.walkLive(visit)
}

func (e *expr) names(t *token) (found bool) {
	e.walk(func(kid *expr) { found = found || kid.token == t || kid.op == opRule && kid.rule.body.names(t) })
	return found
}

// isOrdinary reports whether a token has text, and changes nothing when it is read.
func (g *Grammar) isOrdinary(t *token) bool {
	return t.written != nil && length(t.regex, "") < 0 && g.group(t) == "" && t.ends == "" && t.repeats == "" && t.owes == nil && !t.prefix
}
