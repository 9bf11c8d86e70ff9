package agreement

func init() {
	register(language{
		name:       "sql",
		extensions: []string{".sql", ".postgres", ".sqlite"},
		start:      anyOf(script("node", "testdata/postgresql.mjs"), script(python, "testdata/sqlite.py")),
		closer:     ")",
		laxer:      0.25, // statements that are read as tokens
	})
}
