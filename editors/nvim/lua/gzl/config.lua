--- The user's settings, from `vim.g.gzl`.
local M = {}

---@class gzl.Config
---@field server string the gzl program: a path, or a name on PATH
---@field bundled string[] the bundled languages to attach to; "*" stands for all
---@field close_pairs boolean whether typing a bracket or a quote adds its closer

---@type gzl.Config
local defaults = { server = "gzl", bundled = {}, close_pairs = true }

---@param user any
---@return string? fault
local function check(user)
  if type(user) ~= "table" then
    return "vim.g.gzl must be a table"
  end
  for key, value in pairs(user) do
    if defaults[key] == nil then
      return ("vim.g.gzl.%s is not a setting; the settings are server, bundled and close_pairs"):format(key)
    elseif key == "server" and type(value) ~= "string" then
      return "vim.g.gzl.server must be a string"
    elseif key == "close_pairs" and type(value) ~= "boolean" then
      return "vim.g.gzl.close_pairs must be true or false"
    elseif key == "bundled" and not (vim.islist(value) and vim.iter(value):all(function(name)
      return type(name) == "string"
    end)) then
      return 'vim.g.gzl.bundled must be a list of names, such as { "json" }'
    end
  end
end

--- Returns the settings. If they are faulty, returns the defaults and the fault.
---@return gzl.Config config
---@return string? fault
function M.get()
  local user = vim.g.gzl or {}
  local fault = check(user)
  if fault then
    return defaults, fault
  end
  local config = vim.tbl_extend("force", defaults, user)
  if vim.startswith(config.server, "~") then
    config.server = vim.fs.normalize(config.server)
  end
  return config
end

return M
