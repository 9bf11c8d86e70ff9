package agreement

// Python 3.13 reads TOML 1.0, and smol-toml reads 1.1.
func init() {
	register(language{
		name:       "toml",
		extensions: []string{".toml"},
		start:      anyOf(script(python, "testdata/judge.py", "toml"), script("node", "testdata/toml.mjs")),
	})
}
