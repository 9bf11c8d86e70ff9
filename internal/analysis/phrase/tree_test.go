package phrase

import "testing"

func TestDiffering(t *testing.T) {
	for _, c := range [][4]string{
		{`(s "(" (t (e "-" (e "n")) ") \""))`, `(s "(" (t (e (e "-") "n") ") \""))`, `(e "-" (e "n"))`, `(e (e "-") "n")`},
		{`(s (t (a "x")))`, `(s (t (b "x")))`, `(t (a "x"))`, `(t (b "x"))`},
		{`(s (a "x") (a "y" "z"))`, `(s (a "x" "y") (a "z"))`, `(s (a "x") (a "y" "z"))`, `(s (a "x" "y") (a "z"))`},
		{`(s (t "x"))`, `(s (t "x"))`, `(s (t "x"))`, `(s (t "x"))`},
	} {
		if got := Differing(c[0], c[1]); got != [2]string{c[2], c[3]} {
			t.Errorf("%s and %s: got %q", c[0], c[1], got)
		}
	}
}
