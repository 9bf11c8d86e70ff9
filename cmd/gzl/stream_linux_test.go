package main

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var streamSize = flag.Int("stream-mb", 64, "megabytes of JSON to send through a pipe")

var jsonItems = strings.Repeat(`{"name": "caf\u00e9 日本", "sizes": [1.5e3, -2, null], "ok": true},`+"\n", 1000)

// startOnPipe starts gzl, and opens a JSON array on its standard input.
func startOnPipe(t *testing.T, stdout io.Writer, args ...string) (*exec.Cmd, io.WriteCloser, *strings.Builder) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "gzl", append(args, "-l", "json", "-")...)
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = io.WriteString(stdin, "[")
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd, stdin, &stderr
}

func TestStreamingTakesLittleMemory(t *testing.T) {
	const limitKiB = 30 << 10
	for _, args := range []string{"highlight", "highlight --format=html", "parse --format=none"} {
		cmd, stdin, stderr := startOnPipe(t, nil, strings.Fields(args)...)
		for sent := 0; sent < *streamSize<<20; sent += len(jsonItems) {
			if _, err := io.WriteString(stdin, jsonItems); err != nil {
				t.Fatal(err, stderr)
			}
		}
		// The peak that wait(2) gives would count this process's memory, from before the exec.
		status, _ := os.ReadFile("/proc/" + strconv.Itoa(cmd.Process.Pid) + "/status")
		peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
		_, _ = io.WriteString(stdin, "0]")
		_ = stdin.Close()
		if err := cmd.Wait(); err != nil || peak > limitKiB {
			t.Errorf("%s: %d KiB resident; %v %s", args, peak, err, stderr)
		}
		t.Logf("%s: %d KiB resident", args, peak)
	}
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	cmd, stdin, stderr := startOnPipe(t, writer, "highlight")
	for sent := 0; err == nil; sent += len(jsonItems) {
		if _, err = io.WriteString(stdin, jsonItems); sent > 64<<20 {
			t.Fatal("it goes on reading")
		}
	}
	if _ = cmd.Wait(); stderr.Len() > 0 {
		t.Errorf("it said %q", stderr)
	}
}
