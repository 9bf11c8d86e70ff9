package progress

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestStatusGivesWayToOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		line := NewLine(&screen)
		out := line.Share(&screen)
		stop := line.Show(func() string { return "busy" })
		time.Sleep(interval / 2)
		for _, text := range []string{"early\n", "half", " a line\n"} {
			_, _ = io.WriteString(out, text)
			time.Sleep(interval)
			if text == "early\n" {
				time.Sleep(delay - interval)
			}
		}
		stop()
		want := "early\n" + erase + "busy" + erase + "half a line\n" + erase + "busy" + erase
		if screen.String() != want {
			t.Errorf("got %q, want %q", screen.String(), want)
		}
	})
}
