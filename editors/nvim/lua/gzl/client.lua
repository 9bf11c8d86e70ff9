--- Runs one server for all buffers, and attaches those that it claims.
local config = require("gzl.config")
local editing = require("gzl.editing")

local M = {}

--- No claim by first line reads further, and a minified file's first line is all of it.
local FIRST_LINE_LENGTH = 1000

---@class gzl.Language
---@field name string
---@field globs string[]
---@field origin "workspace"|"user"|"package"|"bundled"
---@field grammar? string
---@field enabled boolean
---@field editing? gzl.Editing

--- The languages that the server last listed.
---@type gzl.Language[]
M.languages = {}

---@type integer?
local client_id

---@type string[] the folders of packages that the server has been told of
local packages = {}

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

--- Whether a buffer is served for its 'filetype', whatever its name.
---@param buf integer
local function is_grammar(buf)
  return path_of(buf) ~= nil and vim.bo[buf].filetype == "gzl"
end

--- Takes a buffer from the server, which knows it by its present name and 'filetype'.
---@param buf integer
function M.detach(buf)
  if client_id and vim.lsp.buf_is_attached(buf, client_id) then
    vim.lsp.buf_detach_client(buf, client_id)
  end
  editing.apply(buf, nil)
end

---@param client vim.lsp.Client
---@param buf integer
local function attach(client, buf)
  if not vim.lsp.buf_is_attached(buf, client.id) then
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

---@param client vim.lsp.Client
---@param buf integer
---@param language gzl.Language
local function serve(client, buf, language)
  -- A package's own ftdetect knows only plain names and extensions. Once is enough: after that, the user has chosen.
  if language.origin == "package" and vim.b[buf].gzl_filetype ~= language.name then
    vim.b[buf].gzl_filetype = language.name
    if vim.bo[buf].filetype ~= language.name then
      vim.bo[buf].filetype = language.name
    end
  end
  attach(client, buf)
  editing.apply(buf, language)
end

--- Asks the server which buffers a grammar claims, and attaches or detaches each. One question is out at a time.
local reconcile
do
  local asking_id, outdated = nil, false

  function reconcile()
    local client = M.get()
    if not (client and client.initialized) then
      return
    elseif asking_id == client.id then
      outdated = true
      return
    end
    local buffers, documents = {}, {}
    for _, buf in ipairs(vim.api.nvim_list_bufs()) do
      if path_of(buf) and not is_grammar(buf) then
        local first_line = vim.fn.strcharpart(vim.fn.getbufoneline(buf, 1), 0, FIRST_LINE_LENGTH)
        table.insert(buffers, buf)
        table.insert(documents, { uri = vim.uri_from_bufnr(buf), firstLine = first_line })
      end
    end
    if #buffers == 0 then
      return
    end
    asking_id, outdated = client.id, false
    client:request("gzl/claims", { documents = documents }, function(_, claims)
      if M.get() ~= client then
        return
      end
      asking_id = nil
      for index, buf in ipairs(claims and buffers or {}) do
        local unchanged = path_of(buf) and not is_grammar(buf) and vim.uri_from_bufnr(buf) == documents[index].uri
        if unchanged and type(claims[index]) == "table" then
          serve(client, buf, claims[index])
        elseif unchanged then
          M.detach(buf)
        end
      end
      if outdated then
        reconcile()
      end
    end)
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

--- The folders of compiled grammars in the plugins that `gzl package` wrote.
---@return string[]
local function find_packages()
  return vim.tbl_map(vim.fs.abspath, vim.api.nvim_get_runtime_file("gzl-grammars/", true))
end

--- Tells the server of packages that were loaded after it started.
---@param client vim.lsp.Client
local function update_packages(client)
  local found = find_packages()
  if not vim.deep_equal(found, packages) then
    packages = found
    client:notify("workspace/didChangeConfiguration", { settings = { gzl = { packages = packages } } })
  end
end

---@param result { languages: gzl.Language[] }
local function on_languages(_, result)
  M.languages = result.languages
  reconcile()
end

local function on_status(_, status)
  vim.api.nvim_exec_autocmds("User", { pattern = "GzlStatus", data = status, modeline = false })
  reconcile()
end

--- `:lsp restart` starts a server from the same configuration, which is adopted here.
---@param client vim.lsp.Client
local function on_init(client)
  local current = M.get()
  if client:is_stopped() then
    return -- or a server that dies at once would be started for ever
  elseif current and current ~= client then
    client:stop()
    return
  end
  client_id = client.id
  M.visit_all()
end

---@param buf integer
---@param path string
local function start(buf, path)
  local settings, fault = config.get()
  if fault then
    vim.notify_once("gzl: " .. fault, vim.log.levels.WARN)
  end
  if vim.fn.executable(settings.server) == 0 then
    if vim.bo[buf].filetype == "gzl" or #find_packages() > 0 then
      vim.notify_once(("gzl: cannot run %s; see :checkhealth gzl"):format(settings.server), vim.log.levels.WARN)
    end
    return
  end
  M.languages = {}
  client_id = vim.lsp.start({
    name = "gzl",
    cmd = { settings.server, "lsp" },
    root_dir = folder_for(path),
    -- Neovim pulls diagnostics only for the buffers on show, so have them pushed.
    capabilities = { textDocument = { diagnostic = vim.NIL } },
    before_init = function(params)
      packages = find_packages()
      params.initializationOptions = {
        bundled = config.get().bundled,
        packages = packages,
        notifications = { "gzl/languages", "gzl/status" },
        loneCRIsText = true,
      }
    end,
    handlers = { ["gzl/languages"] = on_languages, ["gzl/status"] = on_status },
    on_init = vim.schedule_wrap(on_init),
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
end

--- Starts the server if need be, and attaches the buffers that are claimed.
---@param buffers integer[]
function M.visit(buffers)
  for _, buf in ipairs(buffers) do
    local path, client = path_of(buf), M.get()
    if path and not client then
      start(buf, path)
    elseif path and client.initialized then
      cover(client, path)
      if is_grammar(buf) then
        attach(client, buf)
      end
    end
  end
  local client = M.get()
  if client and client.initialized then
    update_packages(client)
    reconcile()
  end
end

function M.visit_all()
  M.visit(vim.api.nvim_list_bufs())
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
