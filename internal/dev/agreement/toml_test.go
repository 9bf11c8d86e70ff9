package agreement

func init() {
	register(language{name: "toml", extensions: []string{".toml"}, start: script("node", "testdata/toml.mjs")})
}
