package agreement

func init() {
	register(language{
		name:       "javascript",
		extensions: []string{".js", ".mjs", ".cjs", ".jsx"},
		bind:       script("node", "testdata/bind.mjs"),
		start:      script("node", "testdata/javascript.mjs"),
		locate:     []string{"npm", "root", "--global"},
		asBody:     "(function () {\n%s\n})()",
	})
}
