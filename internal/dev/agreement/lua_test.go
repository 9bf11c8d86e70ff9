package agreement

import "testing"

func init() {
	register(language{
		name:       "lua",
		extensions: []string{".lua"},
		start:      startLua,
		locate:     []string{"nvim", "--clean", "--headless", "+lua io.write(vim.env.VIMRUNTIME)", "+quit"},
		asBody:     "f(function(...)\n%s\nend)",
	})
}

// startLua asks three versions of Lua whether a text is valid. None shows its tokens, so those are luaparse's.
func startLua(t *testing.T) oracle {
	const compile = "testdata/judge.lua"
	judge := anyOf(script("luajit", compile), script("lua5.1", compile), script("lua5.4", compile))(t)
	lexer := startOracle(t, "node", "testdata/lua.mjs")
	return func(text []byte, withTokens bool) verdict {
		v := judge(text, false)
		if withTokens && v.Error == "" {
			v.Tokens = lexer(text, true).Tokens
		}
		return v
	}
}
