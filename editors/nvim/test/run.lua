--- Runs the plugin's tests against a server built from this checkout:
---
---     nvim --clean -l editors/nvim/test/run.lua [PART OF A SCENARIO'S NAME]
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local plugin = vim.fs.dirname(here)
local editors = vim.fs.dirname(plugin)
package.path = here .. "/?.lua;" .. package.path

local Editor = require("editor")

local function build_server()
  local bin = vim.fn.tempname()
  local build = vim.system({ "go", "build", "-o", bin .. "/", "./cmd/gzl" }, { cwd = vim.fs.dirname(editors) }):wait()
  assert(build.code == 0, build.stderr)
  vim.env.PATH = bin .. ":" .. vim.env.PATH
end

---@return string folder
local function new_project()
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder .. "/home", "p")
  vim.fn.mkdir(folder .. "/project")
  for name in vim.fs.dir(editors .. "/testdata") do
    assert(vim.uv.fs_copyfile(editors .. "/testdata/" .. name, folder .. "/project/" .. name))
  end
  return folder
end

---@return boolean ok
local function play(scenario)
  local editor = Editor.start(not scenario.bare and plugin or nil, new_project(), scenario.args)
  local ok, fault = pcall(scenario[2], editor)
  local _, messages = pcall(editor.run, editor, function()
    return vim.fn.execute("messages")
  end)
  editor:stop()
  if ok and messages:find("stack traceback", 1, true) then
    ok, fault = false, "the editor reported an error"
  end
  io.stdout:write(ok and "ok    " or "FAIL  ", scenario[1], "\n", ok and "" or ("%s\n%s\n"):format(fault, messages))
  return ok
end

build_server()
local played, failed = 0, 0
for _, suite in ipairs({ "workbench", "attaching", "languages", "tutorial" }) do
  require(suite)
end
for _, scenario in ipairs(require("scenario").all) do
  if scenario[1]:find(arg[1] or "", 1, true) then
    played, failed = played + 1, failed + (play(scenario) and 0 or 1)
  end
end
vim.cmd.cquit((failed > 0 or played == 0) and 1 or 0)
