package agreement

func init() {
	for name, extensions := range map[string][]string{"typescript": {".ts", ".mts", ".cts"}, "tsx": {".tsx"}} {
		register(language{
			name:       name,
			extensions: extensions,
			start:      script("node", "testdata/typescript.mjs", name),
			laxer:      0.05, // TypeScript's parser leaves many syntax errors to its checker
		})
	}
}
