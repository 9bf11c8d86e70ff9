package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"gzl/internal/dev/lsptest"
	"gzl/internal/dev/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startUnderWine builds gzl for Windows and runs its server in a Wine prefix of its own.
func startUnderWine(t *testing.T) *lsptest.Client {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("Wine is run only on Linux for amd64")
	}
	testenv.Need(t, "wine", "wineserver")
	dir := t.TempDir()
	program := filepath.Join(dir, "gzl.exe")
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wine := func(args ...string) *exec.Cmd {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "WINEPREFIX="+filepath.Join(dir, "prefix"), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "DISPLAY=")
		return cmd
	}
	t.Cleanup(func() {
		_ = wine("wineserver", "-k").Run() // it may have ended by itself
		_ = wine("wineserver", "-w").Run()
	})
	must(t, wine("wine", "wineboot", "--init").Run())
	library := forwardingDLL("bcryptprimitives.dll", "ProcessPrng", "advapi32.SystemFunction036")
	must(t, os.WriteFile(filepath.Join(dir, "prefix/drive_c/windows/system32/bcryptprimitives.dll"), library, 0o666))
	server := wine("wine", program, "lsp")
	server.Stderr = t.Output()
	server.WaitDelay = time.Second // Wine's own processes inherit the pipe
	client, err := lsptest.Start(server)
	must(t, err)
	return client
}

func TestTheWindowsServerScansDuringWritesUnderWine(t *testing.T) {
	root := t.TempDir()
	write := func(name, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o666))
	}
	grammar := func(name string) string { return fmt.Sprintf(`@language %s "data/*.w"; s -> "one";`, name) }
	for i := range 200 {
		write(fmt.Sprintf("f%d/file", i), "")
	}
	write("f7/w.gzl", grammar("first"))
	client := startUnderWine(t)

	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; ; i++ {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				_ = os.WriteFile(filepath.Join(root, fmt.Sprintf("log%d", i%20)), nil, 0o666) // only the events matter
				_ = os.WriteFile(filepath.Join(root, fmt.Sprintf("f%d/file", i%200)), []byte("x"), 0o666)
			}
		}
	}()
	stopWriting := sync.OnceFunc(func() {
		close(stop)
		<-stopped
	})
	defer stopWriting()

	uri := "file:///z%3A" + root
	_, err := client.Initialize(lsptest.Object{
		"rootUri": uri, "capabilities": lsptest.Object{},
		"initializationOptions": lsptest.Object{"notifications": []string{"gzl/languages"}},
	})
	must(t, err)
	await := func(want string) {
		t.Helper()
		_, err := client.Await("gzl/languages", func(m lsptest.Message) bool { return strings.Contains(string(m.Params), want) })
		must(t, err)
	}
	await(`"name":"first","globs":["[zZ]:` + root + `/f7/data/*.w"]`)
	doc, err := client.Open(uri+"/f7/data/a.w", "", "one")
	must(t, err)
	_, err = doc.Sync()
	if err != nil || len(doc.Data) != 5 {
		t.Errorf("the tokens are %v (%v)", doc.Data, err)
	}
	write("f7/w.gzl", grammar("changed"))
	await(`"name":"changed"`)
	stopWriting()
	write("f9/new/v.gzl", grammar("added"))
	await(`"name":"added"`)
	if err := client.Shutdown(); err != nil && !strings.Contains(err.Error(), exec.ErrWaitDelay.Error()) {
		t.Error(err)
	}
}
