-- Lets a Neovim plugin manager install this repository by its URL. The plugin itself is in editors/nvim.
local root = vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, "S").source:sub(2)))
local plugin = root .. "/editors/nvim"

-- Neovim would take the Go files in parser/ for tree-sitter parsers.
vim.opt.runtimepath:remove(root)
vim.opt.runtimepath:append(plugin)
dofile(plugin .. "/ftdetect/gzl.lua")
dofile(plugin .. "/plugin/gzl.lua")

-- Files that were opened before the plugin was loaded.
for _, buf in ipairs(vim.api.nvim_list_bufs()) do
  local filetype = vim.filetype.match({ filename = vim.api.nvim_buf_get_name(buf) })
  if vim.api.nvim_buf_is_loaded(buf) and (filetype == "gzl" or filetype == "gzltest") then
    vim.bo[buf].filetype = filetype
  end
end
