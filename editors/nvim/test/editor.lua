--- Drives a real Neovim, in a process of its own, by typing at it.

--- How long to wait for anything. Only a failing test waits this long.
local PATIENCE_MS = 60000

---@class gzl.test.Editor
---@field folder string its working directory
---@field plugin? string
---@field channel integer
local Editor = {}
Editor.__index = Editor

---@param plugin? string the folder to put on the runtime path
---@param folder string holds `home` and `project`
---@param args? string[]
function Editor.start(plugin, folder, args)
  local command = { vim.v.progpath, "--clean", "--embed", "--headless", "-n", "--cmd", "set lines=40 columns=160 hidden" }
  if plugin then
    vim.list_extend(command, { "--cmd", ("lua vim.opt.runtimepath:prepend(%q)"):format(plugin) })
  end
  local home = folder .. "/home"
  local env = { HOME = home }
  for _, name in ipairs({ "CONFIG", "DATA", "STATE", "CACHE" }) do
    env[("XDG_%s_HOME"):format(name)] = home .. "/" .. name:lower()
  end
  local channel = vim.fn.jobstart(vim.list_extend(command, args or {}), { rpc = true, cwd = folder .. "/project", env = env })
  return setmetatable({ channel = channel, plugin = plugin, folder = folder .. "/project" }, Editor)
end

--- Writes a file in the project.
---@param name string
---@param lines string[]
function Editor:write(name, lines)
  local path = self.folder .. "/" .. name
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
end

function Editor:stop()
  vim.rpcnotify(self.channel, "nvim_input", "<Esc>:qall!<CR>")
  if vim.fn.jobwait({ self.channel }, 5000)[1] == -1 then
    vim.fn.jobstop(self.channel)
  end
end

--- Starts again, with the same profile and project.
---@param args string[]
function Editor:restart(args)
  self:stop()
  self.channel = Editor.start(self.plugin, vim.fs.dirname(self.folder), args).channel
end

---@param keys string
function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

--- Runs a function, which must have no upvalues, in the editor.
---@param fn function
function Editor:run(fn, ...)
  while vim.rpcrequest(self.channel, "nvim_get_mode").blocking do
    self:type("<CR>") -- a message is waiting to be dismissed
  end
  return vim.rpcrequest(self.channel, "nvim_exec_lua", "return loadstring((...))(select(2, ...))", { string.dump(fn), ... })
end

---@param command string
function Editor:command(command)
  self:run(function(text)
    vim.cmd(text)
  end, command)
end

--- Waits until a function, run in the editor, gives a value.
---@param want any
---@param fn function
function Editor:expect(want, fn, ...)
  local args, got = { ... }, nil
  if not vim.wait(PATIENCE_MS, function()
    got = self:run(fn, unpack(args))
    return vim.deep_equal(got, want)
  end, 20) then
    error(("got %s, want %s"):format(vim.inspect(got), vim.inspect(want)), 2)
  end
end

return Editor
