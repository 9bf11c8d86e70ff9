--- The end of docs/tutorial.md, with the grammar and the sample that the page shows.
local probes = require("probes")
local scenario = require("scenario").add

local tests = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))

--- The lines of the page's last version of a file.
---@param name string
---@return string[]
local function shown(name)
  local page = table.concat(vim.fn.readfile(tests .. "/../../../docs/tutorial.md"), "\n")
  local last
  for text in page:gmatch("```%w+ file=" .. vim.pesc(name) .. "\n(.-)\n```") do
    last = text
  end
  return vim.split(assert(last, name), "\n")
end

scenario("the tutorial's package gives names to a folder with no grammar", function(editor)
  local top = vim.fs.dirname(editor.folder)
  vim.fn.delete(editor.folder, "rf")
  editor:write("dance.robot", shown("dance.robot"))
  editor:write("../source/robot.gzl", shown("robot.gzl"))
  local start = top .. "/home/data/nvim/site/pack/gzl/start"
  local packed = vim.system({ "gzl", "package", "robot.gzl", "-o", start }, { cwd = top .. "/source" }):wait()
  assert(packed.code == 0, packed.stderr)
  vim.fn.delete(top .. "/source", "rf")

  -- The option --clean leaves the user's folders out of 'packpath'.
  editor:restart({ "--cmd", "let &packpath .= ',' . stdpath('data') . '/site'", "dance.robot" })
  editor:expect("robot", probes.option, "filetype")
  editor:expect({ "undefined" }, probes.diagnostics, "dance.robot")
  editor:type("gg0w<C-]>")
  editor:expect({ 3, 3 }, function()
    return vim.api.nvim_win_get_cursor(0)
  end)
  editor:run(function()
    vim.lsp.buf.rename("twirl")
  end)
  editor:expect({ "do twirl", "# Once all the way round.", "to twirl repeat 4 turn left", "do jump" }, probes.lines)
end)
