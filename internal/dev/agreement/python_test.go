package agreement

const python = "python3.13"

func init() {
	register(language{
		name:       "python",
		extensions: []string{".py", ".pyi"},
		start:      script(python, "testdata/judge.py"),
		bind:       script(python, "testdata/bind.py"),
		locate:     []string{python, "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"},
	})
}
