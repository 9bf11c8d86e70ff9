package ordered

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestOutputIsInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	job := func(i int, stdout, stderr io.Writer) {
		for j := range i % 5 {
			_, _ = fmt.Fprintln(stdout, "out", i, j)
			runtime.Gosched()
			_, _ = fmt.Fprintln(stderr, "err", i, j)
		}
	}
	var got, want strings.Builder
	for i := range 3 * maxAhead {
		job(i, &want, &want)
	}
	if err := Run(3*maxAhead, &got, &got, job); err != nil || got.String() != want.String() {
		t.Errorf("output differs from that of a loop; error %v", err)
	}
}

func TestLaterJobsRunAheadWithinTheBound(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		var written atomic.Int64
		err := Run(2, io.Discard, io.Discard, func(i int, stdout, _ io.Writer) {
			if i == 0 {
				synctest.Wait()
				if got := written.Load(); got != maxHeld {
					t.Errorf("the second job got %d bytes ahead, want %d", got, maxHeld)
				}
				return
			}
			for block := make([]byte, 1<<20); written.Load() < 2*maxHeld; {
				n, _ := stdout.Write(block)
				written.Add(int64(n))
			}
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAFailedWriteStopsTheRun(t *testing.T) {
	reader, writer := io.Pipe()
	_ = reader.Close()
	var ran atomic.Int64
	err := Run(100*maxAhead, writer, io.Discard, func(_ int, stdout, _ io.Writer) {
		ran.Add(1)
		_, _ = io.WriteString(stdout, "x")
	})
	if err != io.ErrClosedPipe || ran.Load() > maxAhead+1 {
		t.Errorf("error %v after %d jobs", err, ran.Load())
	}
}
