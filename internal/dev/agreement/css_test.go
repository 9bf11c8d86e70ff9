package agreement

func init() {
	register(language{
		name:       "css",
		extensions: []string{".css"},
		start:      script("node", "testdata/css.mjs"),
		laxer:      0.25, // PostCSS accepts any text as a selector
	})
}
