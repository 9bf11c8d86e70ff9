package agreement

func init() {
	const judge = "testdata/json.mjs"
	register(language{name: "json", extensions: []string{".json"}, start: script("node", judge, "json")})
	register(language{name: "jsonc", extensions: []string{".jsonc", ".json"}, start: script("node", judge, "jsonc")})
	register(language{name: "jsonl", extensions: []string{".jsonl", ".ndjson"}, start: script("node", judge, "jsonl")})
}
