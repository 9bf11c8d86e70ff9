--- Runs one server for all buffers, and attaches those that it claims.
local config = require("gzl.config")

local M = {}

---@class gzl.Language
---@field name string
---@field globs string[]
---@field origin "workspace"|"user"|"bundled"
---@field grammar? string
---@field enabled boolean

--- The languages that the server last listed.
---@type gzl.Language[]
M.languages = {}

---@type vim.lpeg.Pattern[] the globs of the enabled languages
local patterns = {}

---@type integer?
local client_id

---@return vim.lsp.Client?
function M.get()
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  return client and not client:is_stopped() and client or nil
end

---@param buf integer
---@return string? path nil if the buffer is not a file
local function path_of(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.bo[buf].buftype ~= "" then
    return nil
  end
  local name = vim.api.nvim_buf_get_name(buf)
  if name == "" or name:match("^%a[%w+.-]+://") then
    return nil
  end
  return vim.fs.normalize(name, { expand_env = false })
end

--- Attaches or detaches a buffer, as the server's globs say.
---@param client vim.lsp.Client
---@param buf integer
local function reconcile(client, buf)
  local path = path_of(buf)
  local claimed = path ~= nil
    and (vim.bo[buf].filetype == "gzl" or vim.iter(patterns):any(function(pattern)
      return pattern:match(path) ~= nil
    end))
  local attached = vim.lsp.buf_is_attached(buf, client.id)
  if claimed and not attached then
    vim.lsp.buf_attach_client(buf, client.id)
  elseif attached and not claimed then
    vim.lsp.buf_detach_client(buf, client.id)
  end
end

--- The folder in which to look for a file's grammar: its repository, else the
--- working directory if that holds it, else its own folder. The home folder and
--- those above it are too large to scan.
---@param path string
---@return string?
local function folder_for(path)
  local home = vim.uv.os_homedir()
  local repository = vim.fs.root(path, ".git")
  for _, folder in ipairs({ repository or vim.fn.getcwd(), vim.fn.getcwd(), vim.fs.dirname(path) }) do
    if vim.fs.relpath(folder, path) and not (home and vim.fs.relpath(folder, home)) then
      return folder
    end
  end
end

--- Makes sure that one of the server's workspace folders holds a file.
---@param client vim.lsp.Client
---@param path string
local function cover(client, path)
  local folder = folder_for(path)
  client.workspace_folders = client.workspace_folders or {}
  if not folder or vim.iter(client.workspace_folders):any(function(known)
    return vim.fs.relpath(known.name, folder) ~= nil
  end) then
    return
  end
  local added = { uri = vim.uri_from_fname(folder), name = folder }
  table.insert(client.workspace_folders, added)
  client:notify("workspace/didChangeWorkspaceFolders", { event = { added = { added }, removed = {} } })
end

---@param result { languages: gzl.Language[] }
local function on_languages(_, result)
  M.languages, patterns = result.languages, {}
  for _, language in ipairs(M.languages) do
    for _, glob in ipairs(language.enabled and language.globs or {}) do
      -- Neovim refuses some globs that are valid for the server; the others must still work.
      local ok, pattern = pcall(vim.glob.to_lpeg, glob)
      if ok then
        table.insert(patterns, pattern)
      else
        vim.notify_once(("gzl: Neovim cannot match %s, a glob of %s"):format(glob, language.name), vim.log.levels.WARN)
      end
    end
  end
  local client = M.get()
  for _, buf in ipairs(client and vim.api.nvim_list_bufs() or {}) do
    reconcile(client, buf)
  end
end

local function on_status(_, status)
  vim.api.nvim_exec_autocmds("User", { pattern = "GzlStatus", data = status, modeline = false })
end

---@param buf integer
---@param path string
local function start(buf, path)
  local settings, fault = config.get()
  if fault then
    vim.notify_once("gzl: " .. fault, vim.log.levels.WARN)
  end
  if vim.fn.executable(settings.server) == 0 then
    if vim.bo[buf].filetype == "gzl" then
      vim.notify_once(("gzl: cannot run %s; see :checkhealth gzl"):format(settings.server), vim.log.levels.WARN)
    end
    return
  end
  M.languages, patterns = {}, {}
  client_id = vim.lsp.start({
    name = "gzl",
    cmd = { settings.server, "lsp" },
    root_dir = folder_for(path),
    init_options = { bundled = settings.bundled },
    handlers = { ["gzl/languages"] = on_languages, ["gzl/status"] = on_status },
    on_init = vim.schedule_wrap(function()
      if M.get() then -- or a server that dies at once would be started for ever
        M.visit_all()
      end
    end),
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
end

--- Starts the server if need be, and attaches the buffer if it is claimed.
---@param buf integer
function M.visit(buf)
  local path, client = path_of(buf), M.get()
  if not path then
    return
  elseif not client then
    start(buf, path)
  elseif client.initialized then
    cover(client, path)
    reconcile(client, buf)
  end
end

function M.visit_all()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    M.visit(buf)
  end
end

--- Starts the server afresh, with the current settings.
function M.restart()
  local client = M.get()
  if client then
    client:stop()
  end
  client_id = nil
  M.visit_all()
end

--- Returns the client if the buffer is attached to it; otherwise tells the user.
---@param buf integer
---@return vim.lsp.Client?
function M.serving(buf)
  local client = M.get()
  if client and vim.lsp.buf_is_attached(buf, client.id) then
    return client
  end
  vim.notify("gzl: no grammar claims this file; see :help gzl-languages", vim.log.levels.WARN)
end

return M
