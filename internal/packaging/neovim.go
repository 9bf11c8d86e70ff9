package packaging

import (
	"bytes"
	"fmt"
)

const neovimLoader = `-- Written by gzl package. The gzl plugin finds the grammars on the runtime path.
vim.api.nvim_exec_autocmds("User", { pattern = "GzlPackage", modeline = false })

vim.api.nvim_create_autocmd("FileType", {
  pattern = %[1]q,
  callback = vim.schedule_wrap(function()
    if not vim.g.loaded_gzl then
      vim.notify_once("The plugin for %[1]s needs the gzl plugin, which is not loaded", vim.log.levels.WARN)
    end
  end),
})
`

const neovimReadme = `# %[1]s for Neovim

%[2]s

It needs Neovim 0.12, the gzl plugin, and the gzl program on PATH. Install this folder as you would any plugin: put it
in a Git repository for a plugin manager, or copy it to ~/.local/share/nvim/site/pack/gzl/start/.
`

// Neovim returns the files of a plugin.
func (p *Package) Neovim() []File {
	var detect bytes.Buffer
	detect.WriteString("-- Written by gzl package.\n")
	for _, g := range p.languages {
		extensions, names := plainClaims(g.Language)
		for _, extension := range extensions {
			fmt.Fprintf(&detect, "vim.filetype.add({ extension = { [%q] = %q } })\n", extension, g.Language.Name)
		}
		for _, name := range names {
			fmt.Fprintf(&detect, "vim.filetype.add({ filename = { [%q] = %q } })\n", name, g.Language.Name)
		}
	}
	name := p.Name()
	return append(p.grammarFiles(),
		File{"ftdetect/" + name + ".lua", detect.Bytes()},
		File{"plugin/" + name + ".lua", fmt.Appendf(nil, neovimLoader, name)},
		File{"README.md", fmt.Appendf(nil, neovimReadme, name, p.summary())},
	)
}
