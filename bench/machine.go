package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

var allowedCores = sync.OnceValue(func() (set unix.CPUSet) {
	check(unix.SchedGetaffinity(0, &set))
	return set
})

// useCores confines this process, and those that it starts from now on, to n cores.
func useCores(n int) {
	allowed := allowedCores()
	if allowed.Count() < n {
		check(fmt.Errorf("this needs %d cores", n))
	}
	var set unix.CPUSet
	for core := 0; set.Count() < n; core++ {
		if allowed.IsSet(core) {
			set.Set(core)
		}
	}
	runtime.GOMAXPROCS(n)
	for _, thread := range must(os.ReadDir("/proc/self/task")) {
		check(unix.SchedSetaffinity(must(strconv.Atoi(thread.Name())), &set))
	}
}

// procField returns the value of a "name: value" line of a file under /proc.
func procField(path, name string) string {
	pattern := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*)`)
	if match := pattern.FindSubmatch(must(os.ReadFile(path))); match != nil {
		return string(match[1])
	}
	return "unknown"
}

func processorName() string { return procField("/proc/cpuinfo", "model name") }

func loadAverage() string { return strings.Fields(string(must(os.ReadFile("/proc/loadavg"))))[0] }

// peakMiB returns the most that a live process has had resident. The figure that
// wait4 gives would include this process's memory, from before the exec.
func peakMiB(p *os.Process) float64 {
	field := procField(fmt.Sprintf("/proc/%d/status", p.Pid), "VmHWM")
	return must(strconv.ParseFloat(strings.TrimSuffix(field, " kB"), 64)) / 1024
}

func command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return cmd
}

// execute runs a command that must succeed, and returns its CPU time and its children's.
func execute(cmd *exec.Cmd) time.Duration {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%.200s: %w\n%.2000s", cmd, err, stderr.Bytes()))
	}
	return cpuTime(cmd)
}

func cpuTime(ended *exec.Cmd) time.Duration {
	return ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()
}

func output(cmd *exec.Cmd) string {
	var stdout strings.Builder
	cmd.Stdout = &stdout
	execute(cmd)
	return strings.TrimSpace(stdout.String())
}
