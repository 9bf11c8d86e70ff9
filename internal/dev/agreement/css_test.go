package agreement

func init() {
	register(language{name: "css", extensions: []string{".css"}, start: script("node", "testdata/css.mjs")})
}
