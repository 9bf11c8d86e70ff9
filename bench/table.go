package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A table is a Markdown table whose rows are measured as they are printed.
type table struct {
	title   string
	columns []string
	rows    []row
}

type row struct {
	name    string
	measure func() cells
}

type cells = []string

func newTable(title string, columns ...string) *table { return &table{title: title, columns: columns} }

func (t *table) add(name string, measure func() cells) { t.rows = append(t.rows, row{name, measure}) }

// print measures and prints the rows that pick matches, and returns how many failed.
func (t *table) print(out io.Writer, pick *regexp.Regexp) (failures int) {
	heading := fmt.Sprintf("\n### %s\n\n%s|---%s|\n", t.title, line(t.columns), strings.Repeat("|--:", len(t.columns)-1))
	for _, r := range t.rows {
		if !pick.MatchString(t.title + ": " + r.name) {
			continue
		}
		err := catch(func() {
			fmt.Fprint(out, heading, line(append(cells{r.name}, r.measure()...)))
			heading = ""
		})
		if err != nil {
			log.Printf("%s: %s: %v", t.title, r.name, err)
			failures++
		}
	}
	return failures
}

func line(c cells) string { return "| " + strings.Join(c, " | ") + " |\n" }

// number shows three significant digits, or all that stand before the point.
func number(x float64) string {
	decimals := 0
	if x > 0 {
		decimals = max(0, 2-int(math.Floor(math.Log10(x))))
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func atLeast(x, target float64) string { return judged(number(x), x >= target, "≥", target) }
func atMost(x, target float64) string  { return judged(number(x), x <= target, "≤", target) }

func judged(figure string, met bool, relation string, target float64) string {
	if met {
		return fmt.Sprintf("%s (%s %g)", figure, relation, target)
	}
	return fmt.Sprintf("**%s (misses %g)**", figure, target)
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

func ms(d time.Duration) string { return number(millis(d)) }

func ratio[T int | int64 | time.Duration](a, b T) float64 { return float64(a) / float64(b) }

// speed is in megabytes a second.
func speed(size int, d time.Duration) string { return number(float64(size) / megabyte / d.Seconds()) }
