package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is the format that Encode writes.
const Version = 2

const magic = "\x89GZC\r\n"

var errDamaged = errors.New("the compiled grammar is damaged")

// Encode returns g as a .gzc file. Equal grammars give equal bytes.
func Encode(g *Grammar) []byte {
	c := codec{data: append([]byte(magic), Version), version: Version}
	c.grammar(g)
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

// Decode reads a .gzc file of this or an earlier format. The result still has to pass Validate.
func Decode(data []byte) (*Grammar, error) {
	c, err := newReader(data)
	if err != nil {
		return nil, err
	}
	g := new(Grammar)
	c.grammar(g)
	sum := len(data) - crc32.Size
	if c.bad || len(c.data) != crc32.Size || binary.LittleEndian.Uint32(data[sum:]) != crc32.ChecksumIEEE(data[:sum]) {
		return nil, errDamaged
	}
	if !migrate(g, c.delimiters) {
		return nil, errDamaged
	}
	return g, nil
}

// DecodeLanguage reads only the Language of a .gzc file.
func DecodeLanguage(data []byte) (Language, error) {
	var l Language
	c, err := newReader(data)
	if err != nil {
		return l, err
	}
	c.language(&l)
	if c.bad {
		return Language{}, errDamaged
	}
	return l, nil
}

// A codec reads or writes, so that one description of the layout serves both.
type codec struct {
	data    []byte
	reading bool
	bad     bool
	version byte
	depth   int // of the guest being read

	delimiters []delimiter
}

func newReader(data []byte) (*codec, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(rest) == 0 {
		return nil, errors.New("not a compiled grammar")
	}
	if rest[0] == 0 || rest[0] > Version {
		return nil, fmt.Errorf("the compiled grammar has format %d, and this gzl reads formats 1 to %d", rest[0], Version)
	}
	return &codec{data: rest[1:], reading: true, version: rest[0]}, nil
}

func (c *codec) language(l *Language) {
	c.text(&l.Name)
	list(c, &l.Globs, c.text)
	if c.version > 1 {
		list(c, &l.Aliases, c.text)
		c.text(&l.FirstLine)
	}
}

func (c *codec) grammar(g *Grammar) {
	c.language(&g.Language)
	list(c, &g.Names, func(n *Name) {
		c.text(&n.Text)
		number(c, &n.Default)
	})
	list(c, &g.Rules, func(r *Rule) {
		number(c, &r.Name)
		c.flags(&r.Hidden, &r.Single, &r.Before)
	})
	list(c, &g.Tokens, c.token)
	list(c, &g.Classes, func(class *[]rune) { numbers(c, class) })
	c.pattern(&g.Word)
	list(c, &g.Machines, func(m *Machine) {
		number(c, &m.Rule)
		number(c, &m.Start)
		c.flags(&m.Late)
	})
	list(c, &g.States, c.state)
	number(c, &g.Start)
	list(c, &g.Scopes, func(scope *[]int32) { numbers(c, scope) })
	list(c, &g.Trivia, func(t *Trivium) {
		number(c, &t.Token)
		number(c, &t.Machine)
	})
	list(c, &g.Levels, func(l *Level) { numbers(c, &l.Yields) })
	list(c, &g.Styles, func(s *Style) {
		c.text(&s.Type)
		list(c, &s.Modifiers, c.text)
	})
	list(c, &g.Selectors, c.selector)
	if c.version == 1 {
		return
	}
	list(c, &g.Competitors, func(group *[]TokenID) { numbers(c, group) })
	list(c, &g.Embeds, c.embed)
	list(c, &g.Editor, func(s *Setting) {
		c.text(&s.Key)
		list(c, &s.Values, c.text)
	})
	c.naming(&g.Naming)
	list(c, &g.Guests, c.guest)
}

func (c *codec) selector(s *Selector) {
	list(c, &s.Path, func(s *Step) {
		number(c, &s.Token)
		number(c, &s.Name)
		number(c, &s.Slot)
	})
	number(c, &s.Next)
	number(c, &s.Style)
	if c.version > 1 {
		c.pattern(&s.Text)
	}
}

func (c *codec) guest(g **Grammar) {
	if c.reading && (c.bad || c.depth == MaxGuestDepth) {
		c.bad, c.data = true, nil
		return
	}
	if c.reading {
		*g = new(Grammar)
	}
	c.depth++
	c.grammar(*g)
	c.depth--
}

func (c *codec) embed(e *Embed) {
	number(c, &e.Token)
	number(c, &e.Node)
	number(c, &e.Slot)
	c.text(&e.Language)
	number(c, &e.NameSlot)
	number(c, &e.Guest)
	number(c, &e.Branch)
	number(c, &e.BranchEnd)
	c.flags(&e.Quiet)
}

func (c *codec) token(t *Token) {
	c.text(&t.Display)
	c.text(&t.Text)
	c.flags(&t.Fold, &t.Word, &t.Lazy, &t.InsertAtBreak)
	number(c, &t.Default)
	c.pattern(&t.Pattern)
	c.pattern(&t.NotBefore)
	numbers(c, &t.Reserved)
	numbers(c, &t.Beats)
	if c.version == 1 {
		c.delimiter(t)
	}
	numbers(c, &t.InsertAfter)
	numbers(c, &t.InsertBefore)
	if c.version == 1 {
		return
	}
	numbers(c, &t.InsertFor)
	numbers(c, &t.Ties)
	numbers(c, &t.NotAfter)
	number(c, &t.Layout)
	number(c, &t.Ends)
	maybe(c, &t.Capture, func(p *Capture) {
		number(c, &p.Name)
		c.pattern(&p.Before)
		c.pattern(&p.Group)
		c.pattern(&p.After)
	})
	maybe(c, &t.Recall, func(p *Recall) {
		number(c, &p.Name)
		c.pattern(&p.Before)
		c.pattern(&p.After)
	})
}

// maybe codes a flag, and if it is set, a value.
func maybe[T any](c *codec, p **T, value func(*T)) {
	present := *p != nil
	c.flags(&present)
	if !present {
		return
	}
	if c.reading {
		*p = new(T)
	}
	value(*p)
}

func (c *codec) pattern(p *Pattern) {
	list(c, p, func(i *Inst) {
		number(c, &i.Class)
		number(c, &i.Next)
		number(c, &i.Alt)
	})
}

func (c *codec) state(s *State) {
	number(c, &s.Rule)
	number(c, &s.Label)
	number(c, &s.Scope)
	number(c, &s.Line)
	c.flags(&s.Ranked)
	list(c, &s.Options, func(o *Option) {
		number(c, &o.Kind)
		c.flags(&o.Negate, &o.Named, &o.Inherit)
		number(c, &o.Symbol)
		number(c, &o.To)
		number(c, &o.Slot)
		number(c, &o.Level)
	})
}

func number[T ~int32 | ~uint32 | ~uint8](c *codec, v *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*v))
		return
	}
	n, size := binary.Varint(c.data)
	if size <= 0 || int64(T(n)) != n {
		c.bad, c.data = true, nil
		return
	}
	*v, c.data = T(n), c.data[size:]
}

// length codes a count. Each item takes a byte or more, which bounds what a damaged file can allocate.
func (c *codec) length(n int) int {
	count := uint32(n)
	number(c, &count)
	if c.reading && int64(count) > int64(len(c.data)) {
		c.bad, c.data = true, nil
		return 0
	}
	return int(count)
}

func list[S ~[]T, T any](c *codec, items *S, each func(*T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make(S, n)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}

func numbers[T ~int32](c *codec, items *[]T) {
	list(c, items, func(v *T) { number(c, v) })
}

func (c *codec) text(s *string) {
	n := c.length(len(*s))
	if c.reading {
		*s, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *s...)
	}
}

func (c *codec) flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	if c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

// HasMagic reports whether data starts as every compiled grammar does.
func HasMagic(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }
