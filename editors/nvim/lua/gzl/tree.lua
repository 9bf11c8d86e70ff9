--- A live parse tree beside a file. It follows edits to the file and to its
--- grammar, and the cursor in each of the two marks its place in the other.
local client = require("gzl.client")
local listing = require("gzl.listing")

local M = {}

local namespace = vim.api.nvim_create_namespace("gzl.tree")

--- How long typing must pause before the tree is asked for again.
local DEBOUNCE_MS = 50
--- How much of a file that is too large to list is expanded, from the cursor on.
local FOCUS_LINES = 100

---@class gzl.Node
---@field kind "rule"|"token"|"trivia"|"missing"|"skipped"
---@field name string
---@field slot? string
---@field range lsp.Range
---@field text? string
---@field children? gzl.Node[]
---@field omitted? integer

---@class gzl.TreeView
---@field source integer the buffer that is parsed
---@field buf integer the listing
---@field nodes table<integer, gzl.Node> by line of the listing
---@field encoding string the unit of the nodes' columns
---@field focus? lsp.Range the part of a large file that is expanded
---@field asked integer counts requests, so that only the latest is shown
local View = {}
View.__index = View

---@type table<integer, gzl.TreeView> by source buffer
local views = {}

---@param node gzl.Node
---@return gzl.Line
local function describe(node)
  local line = { { node.slot and node.slot .. ": " or "", "GzlSlot" } }
  if node.kind == "rule" then
    table.insert(line, { node.name, "GzlRule" })
  elseif node.kind == "missing" then
    table.insert(line, { "missing " .. node.name, "GzlError" })
  else
    local text = vim.json.encode(node.text or "")
    if node.kind == "skipped" then
      table.insert(line, { "skipped ", "GzlError" })
    elseif node.name ~= text then
      table.insert(line, { node.name .. " ", "GzlToken" })
    end
    table.insert(line, { text, "GzlText" })
  end
  if node.omitted then
    table.insert(line, { (" … %d more"):format(node.omitted), "GzlNote" })
  end
  return line
end

---@param a lsp.Position
---@param b lsp.Position
local function before(a, b)
  return a.line < b.line or (a.line == b.line and a.character < b.character)
end

--- Converts a position to a row and a byte column of the source, which may have changed since.
---@param position lsp.Position
---@return integer row, integer column
function View:locate(position)
  local row = math.min(position.line, vim.api.nvim_buf_line_count(self.source) - 1)
  local text = vim.api.nvim_buf_get_lines(self.source, row, row + 1, true)[1]
  if row < position.line then
    return row, #text
  end
  return row, vim.str_byteindex(text, self.encoding, position.character, false)
end

function View:unmark()
  vim.api.nvim_buf_clear_namespace(self.source, namespace, 0, -1)
  vim.api.nvim_buf_clear_namespace(self.buf, namespace, 0, -1)
end

--- Marks the innermost node that holds the source's cursor.
function View:follow_source()
  self:unmark()
  local win = vim.api.nvim_get_current_buf() == self.source and 0 or vim.fn.win_findbuf(self.source)[1]
  if not win then
    return
  end
  local at = vim.lsp.util.make_position_params(win, self.encoding).position
  local found
  for row = 1, vim.api.nvim_buf_line_count(self.buf) do
    local node = self.nodes[row]
    if node and not before(at, node.range.start) and before(at, node.range["end"]) then
      found = row
    end
  end
  if not found then
    return
  end
  vim.api.nvim_buf_set_extmark(self.buf, namespace, found - 1, 0, { line_hl_group = "GzlCurrent" })
  for _, tree_win in ipairs(vim.fn.win_findbuf(self.buf)) do
    vim.api.nvim_win_set_cursor(tree_win, { found, 0 })
  end
  if self.nodes[found].omitted and not (self.focus and vim.deep_equal(self.focus.start, at)) then
    self.focus = { start = at, ["end"] = { line = at.line + FOCUS_LINES, character = 0 } }
    self:refresh()
  end
end

--- Marks the text of the node under the tree's cursor.
function View:follow_tree()
  self:unmark()
  local node = self.nodes[vim.fn.line(".")]
  if not node then
    return
  end
  local row, column = self:locate(node.range.start)
  local end_row, end_col = self:locate(node.range["end"])
  local mark = { end_row = end_row, end_col = end_col, hl_group = "GzlCurrent" }
  vim.api.nvim_buf_set_extmark(self.source, namespace, row, column, mark)
  for _, win in ipairs(vim.fn.win_findbuf(self.source)) do
    vim.api.nvim_win_set_cursor(win, { row + 1, column })
  end
end

function View:follow()
  if vim.api.nvim_get_current_buf() == self.buf then
    self:follow_tree()
  else
    self:follow_source()
  end
end

---@param err? lsp.ResponseError
---@param tree { root: gzl.Node, stale: boolean }
function View:show(err, tree)
  local lines = {}
  if err then
    lines[1], self.nodes = { { err.message, "GzlError" } }, {}
  else
    if tree.stale then
      lines[1] = { { "The grammar has errors; this is its last good version.", "GzlError" } }
    end
    self.nodes = listing.append(lines, tree.root, describe)
  end
  listing.fill(self.buf, lines)
  self:follow()
end

function View:refresh()
  self.asked = self.asked + 1
  local turn = self.asked
  local function current()
    return turn == self.asked and views[self.source] == self
  end
  vim.defer_fn(function()
    local server = client.get()
    if not (server and current()) then
      return
    end
    local params = { textDocument = vim.lsp.util.make_text_document_params(self.source), range = self.focus }
    server:request("gzl/parseTree", params, function(err, tree)
      if current() then
        self.encoding = server.offset_encoding
        self:show(err, tree)
      end
    end, self.source)
  end, DEBOUNCE_MS)
end

function View:close()
  vim.api.nvim_buf_delete(self.buf, { force = true })
end

function View:listen()
  local group = vim.api.nvim_create_augroup("gzl.tree." .. self.buf, {})
  local function on(events, buf, action)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buf, callback = action })
  end
  for _, buf in ipairs({ self.source, self.buf }) do
    on({ "CursorMoved", "CursorMovedI", "BufEnter" }, buf, function()
      self:follow()
    end)
  end
  on({ "TextChanged", "TextChangedI", "LspAttach" }, self.source, function()
    self:refresh()
  end)
  vim.api.nvim_create_autocmd("User", {
    group = group,
    pattern = "GzlStatus",
    callback = function(event)
      if event.data.state ~= "compiling" then
        self:refresh()
      end
    end,
  })
  on("BufWipeout", self.buf, function()
    views[self.source] = nil
    if vim.api.nvim_buf_is_valid(self.source) then
      vim.api.nvim_buf_clear_namespace(self.source, namespace, 0, -1)
    end
    vim.api.nvim_del_augroup_by_id(group)
  end)
  -- Reloading a file unloads it too, so look again once the command is over.
  on("BufUnload", self.source, vim.schedule_wrap(function()
    if views[self.source] == self and not vim.api.nvim_buf_is_loaded(self.source) then
      self:close()
    end
  end))
  vim.keymap.set("n", "<CR>", function()
    vim.fn.win_gotoid(vim.fn.bufwinid(self.source))
  end, { buffer = self.buf, desc = "Go to the node's text" })
end

--- Opens the tree of the current buffer, or closes it if it is open.
function M.toggle()
  local source = vim.api.nvim_get_current_buf()
  for _, view in pairs(views) do
    if view.source == source or view.buf == source then
      return view:close()
    end
  end
  local server = client.serving(source)
  if not server then
    return
  end
  local buf = listing.create("tree of " .. vim.fs.basename(vim.api.nvim_buf_get_name(source)))
  local view = setmetatable({ source = source, buf = buf, nodes = {}, encoding = server.offset_encoding, asked = 0 }, View)
  views[source] = view
  listing.open(buf, 0, "right")
  view:listen()
  view:refresh()
end

return M
