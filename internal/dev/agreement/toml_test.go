package agreement

func init() {
	register(language{name: "toml", extensions: []string{".toml"}, start: script(python, "testdata/judge.py", "toml")})
}
