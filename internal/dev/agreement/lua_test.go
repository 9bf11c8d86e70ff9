package agreement

func init() {
	const judge = "testdata/judge.lua"
	register(language{
		name:       "lua",
		extensions: []string{".lua"},
		start:      anyOf(script("luajit", judge), script("lua5.1", judge), script("lua5.4", judge)),
		locate:     []string{"nvim", "--clean", "--headless", "+lua io.write(vim.env.VIMRUNTIME)", "+quit"},
		asBody:     "f(function(...)\n%s\nend)",
	})
}
