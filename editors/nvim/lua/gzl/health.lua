--- The report of `:checkhealth gzl`.
local client = require("gzl.client")
local config = require("gzl.config")

local M = {}

---@param server string
local function check_program(server)
  if vim.fn.executable(server) == 0 then
    vim.health.error("cannot run " .. server, "Put gzl on PATH, or set vim.g.gzl = { server = '/path/to/gzl' }")
    return
  end
  local result = vim.system({ server, "--version" }, { text = true }):wait(10000)
  if result.code == 0 then
    vim.health.ok(("%s: %s"):format(vim.fn.exepath(server), vim.trim(result.stdout)))
  else
    vim.health.error(("%s --version exited with %d: %s"):format(server, result.code, vim.trim(result.stderr)))
  end
end

local function check_session()
  local server = client.get()
  if not server then
    vim.health.info("The server is not running. It starts when a file is opened.")
    return
  end
  vim.health.ok(("The server is running, with %d buffers attached"):format(vim.tbl_count(server.attached_buffers)))
  for _, folder in ipairs(server.workspace_folders or {}) do
    vim.health.info("Looking for grammars under " .. folder.name)
  end
  vim.health.start("Languages")
  for _, language in ipairs(client.languages) do
    local origin = language.grammar and vim.uri_to_fname(language.grammar) or language.origin
    local state = language.enabled and "" or ", off"
    vim.health.info(("%s (%s%s): `%s`"):format(language.name, origin, state, table.concat(language.globs, " ")))
  end
end

function M.check()
  vim.health.start("gzl")
  if vim.fn.has("nvim-0.12") == 0 then
    vim.health.error("gzl needs Neovim 0.12 or later")
    return
  end
  local settings, fault = config.get()
  if fault then
    vim.health.error(fault, "See :help gzl-settings")
  end
  check_program(settings.server)
  check_session()
end

return M
