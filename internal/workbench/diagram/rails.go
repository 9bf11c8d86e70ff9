package diagram

// Measures of a railroad, in pixels.
const (
	radius   = 8  // of every bend
	gap      = 12 // between the pieces of a row
	rowGap   = 8  // between pieces that lie above each other
	noteRise = 14 // the height of a line of small text
)

// A piece is a laid-out part of a railroad. Its track enters on the left and
// leaves on the right at the same height; up and down measure from that track.
type piece struct {
	width, up, down int
	draw            func(c *canvas, x, y int)
}

// station is a box on the track.
func station(b box) piece {
	return piece{b.width(), boxHeight / 2, boxHeight / 2, b.draw}
}

// remark is a stretch of track with small text above it.
func remark(text string) piece {
	width := noteWidth(text)
	return piece{width, noteRise + 2, 0, func(c *canvas, x, y int) {
		c.track(x, y, "h%d", width)
		c.note(x+width/2, y-noteRise/2-1, text)
	}}
}

// drawIn draws p and carries its track on to the given width.
func (p piece) drawIn(c *canvas, x, y, width int) {
	p.draw(c, x, y)
	if width > p.width {
		c.track(x+p.width, y, "h%d", width-p.width)
	}
}

// row joins pieces from left to right.
func row(pieces ...piece) piece {
	var all piece
	for i, p := range pieces {
		if i > 0 {
			all.width += gap
		}
		all.width += p.width
		all.up, all.down = max(all.up, p.up), max(all.down, p.down)
	}
	all.draw = func(c *canvas, x, y int) {
		for i, p := range pieces {
			if i > 0 {
				c.track(x-gap, y, "h%d", gap)
			}
			p.draw(c, x, y)
			x += p.width + gap
		}
	}
	return all
}

// fold joins pieces in order, going on to a new row where they would pass the room.
func fold(pieces []piece, room int) piece {
	if whole := row(pieces...); whole.width <= room || len(pieces) < 2 {
		return whole
	}
	var rows []piece
	first, used := 0, 0
	for i, p := range pieces {
		if i > first && used+p.width > room-3*radius {
			rows = append(rows, row(pieces[first:i]...))
			first, used = i, 0
		}
		used += p.width + gap
	}
	return stack(append(rows, row(pieces[first:]...)))
}

// stack runs the track through each row in turn, like lines of text, and back up to where it entered.
func stack(rows []piece) piece {
	inner := widest(rows)
	turns, depths := make([]int, len(rows)), make([]int, len(rows))
	for i := 1; i < len(rows); i++ {
		turns[i] = depths[i-1] + clearance(rows[i-1].down, 0)
		depths[i] = turns[i] + clearance(0, rows[i].up)
	}
	last := len(rows) - 1
	return piece{inner + 4*radius, rows[0].up, depths[last] + rows[last].down, func(c *canvas, x, y int) {
		c.track(x, y, "h%d", radius)
		x += radius
		for i, r := range rows[:last] {
			r.draw(c, x, y+depths[i])
			c.track(x+r.width, y+depths[i], "%sV%d%sH%d%sV%d%s",
				eastToSouth, y+turns[i+1]-radius, southToWest, x, westToSouth, y+depths[i+1]-radius, southToEast)
			c.arrow(x+r.width/2, y+turns[i+1], 180)
		}
		rows[last].drawIn(c, x, y+depths[last], inner+radius)
		c.track(x+inner+radius, y+depths[last], "%sV%d%s", eastToNorth, y+radius, northToEast)
	}}
}

// fork lets the track take any one of the pieces, and end there. The first lies straight ahead.
func fork(pieces []piece) piece {
	depths, last := depthsOf(pieces), len(pieces)-1
	return piece{widest(pieces) + 2*radius, pieces[0].up, depths[last] + pieces[last].down, func(c *canvas, x, y int) {
		c.track(x, y, "h%d", 2*radius)
		for i, p := range pieces {
			if i > 0 {
				c.track(x, y, "%sV%d%s", eastToSouth, y+depths[i]-radius, southToEast)
			}
			p.draw(c, x+2*radius, y+depths[i])
		}
	}}
}

// branches is a fork whose tracks join again.
func branches(pieces []piece) piece {
	open, depths := fork(pieces), depthsOf(pieces)
	return piece{open.width + 2*radius, open.up, open.down, func(c *canvas, x, y int) {
		open.draw(c, x, y)
		c.track(x+2*radius+pieces[0].width, y, "H%d", x+open.width+2*radius)
		for i := 1; i < len(pieces); i++ {
			c.track(x+2*radius+pieces[i].width, y+depths[i], "H%d%sV%d%s", x+open.width, eastToNorth, y+radius, northToEast)
		}
	}}
}

// depthsOf returns how far below the first piece's track each piece's track lies when they are piled up.
func depthsOf(pieces []piece) []int {
	depths := make([]int, len(pieces))
	for i := 1; i < len(pieces); i++ {
		depths[i] = depths[i-1] + clearance(pieces[i-1].down, pieces[i].up)
	}
	return depths
}

// bypass adds a track above p that avoids it.
func bypass(p piece) piece {
	rise := clearance(0, p.up)
	return piece{p.width + 4*radius, rise, p.down, func(c *canvas, x, y int) {
		c.track(x, y, "h%d", 2*radius)
		p.drawIn(c, x+2*radius, y, p.width+2*radius)
		c.track(x, y, "%sV%d%sh%d%sV%d%s", eastToNorth, y-rise+radius, northToEast, p.width, eastToSouth, y-radius, southToEast)
	}}
}

// loop adds a track below p that leads back to its start, through back.
func loop(p, back piece) piece {
	inner := max(p.width, back.width+gap)
	drop := clearance(p.down, back.up)
	return piece{inner + 2*radius, p.up, drop + max(back.down, radius/2), func(c *canvas, x, y int) {
		c.track(x, y, "h%d", radius)
		x += radius
		p.drawIn(c, x, y, inner+radius)
		c.track(x+inner, y, "%sV%d%s", eastToSouth, y+drop-radius, southToWest)
		inset := (inner + gap - back.width) / 2
		back.drawIn(c, x+inset, y+drop, inner-inset)
		c.track(x+inset, y+drop, "H%d%sV%d%s", x, westToNorth, y+radius, northToEast)
		c.arrow(x+inset-gap, y+drop, 180)
	}}
}

// fence draws a dashed frame with a caption around p.
func fence(p piece, caption string) piece {
	inner := max(p.width, noteWidth(caption))
	width, up, down := inner+2*rowGap, p.up+rowGap, p.down+rowGap
	return piece{width, up + noteRise + 2, down, func(c *canvas, x, y int) {
		c.printf(`<rect class="fence" x="%d" y="%d" width="%d" height="%d" rx="4"/>`, x, y-up, width, up+down)
		c.note(x+width/2, y-up-noteRise/2-1, caption)
		c.track(x, y, "h%d", rowGap)
		p.drawIn(c, x+rowGap, y, inner+rowGap)
	}}
}

// clearance is the distance between two tracks with the given extents towards each other.
func clearance(down, up int) int { return max(down+rowGap+up, 2*radius) }

func widest(pieces []piece) (width int) {
	for _, p := range pieces {
		width = max(width, p.width)
	}
	return width
}

// The bends: quarter circles as SVG paths, named by the heading before and after.
const (
	eastToSouth = "a8 8 0 0 1 8 8"
	southToEast = "a8 8 0 0 0 8 8"
	eastToNorth = "a8 8 0 0 0 8 -8"
	northToEast = "a8 8 0 0 1 8 -8"
	southToWest = "a8 8 0 0 1 -8 8"
	westToSouth = "a8 8 0 0 0 -8 8"
	westToNorth = "a8 8 0 0 1 -8 -8"
)
