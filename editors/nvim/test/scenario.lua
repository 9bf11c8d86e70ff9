--- The list of scenarios. Each gets a fresh editor, in a project that holds editors/testdata.
local M = {}

---@type { [1]: string, [2]: fun(editor: gzl.test.Editor), args?: string[], bare?: boolean }[]
M.all = {}

---@param name string
---@param run fun(editor: gzl.test.Editor)
---@param args? string[] for Neovim
function M.add(name, run, args)
  table.insert(M.all, { name, run, args = args })
end

--- Adds a scenario whose editor starts without the plugin.
---@param name string
---@param run fun(editor: gzl.test.Editor)
function M.add_bare(name, run)
  table.insert(M.all, { name, run, bare = true })
end

return M
