--- A live parse tree beside a file. It follows edits to the file and to its
--- grammar, and the cursor in each of the two marks its place in the other.
local client = require("gzl.client")
local listing = require("gzl.listing")

local M = {}

local namespace = vim.api.nvim_create_namespace("gzl.tree")

--- How long typing must pause before the tree is asked for again.
local DEBOUNCE_MS = 50

---@class gzl.Node
---@field kind "rule"|"token"|"trivia"|"missing"|"skipped"|"more"
---@field name string
---@field slot? string
---@field range lsp.Range
---@field text? string
---@field children? gzl.Node[]
---@field omitted? integer
---@field omittedBefore? integer
---@field language? string
---@field edge? lsp.Position of a "more" node: the side that touches what is listed

---@class gzl.TreeView
---@field source integer the buffer that is parsed
---@field buf integer the listing
---@field nodes table<integer, gzl.Node> by line of the listing
---@field encoding string the unit of the nodes' columns
---@field around? lsp.Position where the cursor was when the tree was asked for
---@field asked integer counts requests, so that only the latest is shown
local View = {}
View.__index = View

---@type table<integer, gzl.TreeView> by source buffer
local views = {}

---@param node gzl.Node
---@return gzl.Line
local function describe(node)
  local line = { { node.slot and node.slot .. ": " or "", "GzlSlot" } }
  if node.kind == "more" then
    table.insert(line, { ("… %d more"):format(node.omitted), "GzlNote" })
  elseif node.kind == "rule" then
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
  if node.language then
    table.insert(line, { (" (%s)"):format(node.language), "GzlNote" })
  end
  return line
end

--- Puts a "more" node in the place of each run of children that the server left out.
---@param node gzl.Node
local function mark_gaps(node)
  local children = node.children or {}
  vim.iter(children):each(mark_gaps)
  local first, last = children[1], children[#children]
  local above = node.omittedBefore or 0
  local below = (node.omitted or 0) - above
  if above > 0 then
    local range = { start = node.range.start, ["end"] = first and first.range.start or node.range["end"] }
    table.insert(children, 1, { kind = "more", omitted = above, range = range, edge = range["end"] })
  end
  if below > 0 then
    local range = { start = last and last.range["end"] or node.range.start, ["end"] = node.range["end"] }
    table.insert(children, { kind = "more", omitted = below, range = range, edge = range.start })
  end
  node.children = children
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

--- The source's cursor, if the source is in a window.
---@return lsp.Position?
function View:cursor()
  local win = vim.api.nvim_get_current_buf() == self.source and 0 or vim.fn.win_findbuf(self.source)[1]
  return win and vim.lsp.util.make_position_params(win, self.encoding).position
end

--- Marks the innermost node that holds the source's cursor, and asks for the tree again if that was left out.
function View:follow_source()
  self:unmark()
  local at = self:cursor()
  if not at then
    return
  end
  local found, nearest
  for row = 1, vim.api.nvim_buf_line_count(self.buf) do
    local node = self.nodes[row]
    if node and not before(at, node.range.start) then
      nearest = row
      found = before(at, node.range["end"]) and row or found
    end
  end
  -- Outside the root lie the other cases of a test file.
  if (not found or self.nodes[nearest].kind == "more") and not vim.deep_equal(self.around, at) then
    self:refresh()
  end
  found = found or nearest
  if not found then
    return
  end
  vim.api.nvim_buf_set_extmark(self.buf, namespace, found - 1, 0, { line_hl_group = "GzlCurrent" })
  for _, tree_win in ipairs(vim.fn.win_findbuf(self.buf)) do
    vim.api.nvim_win_set_cursor(tree_win, { found, 0 })
  end
end

--- Marks the text of the node under the tree's cursor.
function View:follow_tree()
  self:unmark()
  local node = self.nodes[vim.fn.line(".")]
  if not node then
    return
  end
  local row, column = self:locate(node.edge or node.range.start)
  local end_row, end_col = self:locate(node.edge or node.range["end"])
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
    mark_gaps(tree.root)
    self.nodes = listing.append(lines, tree.root, describe)
  end
  listing.fill(self.buf, lines)
  self:follow_source()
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
    self.around = self:cursor() or self.around
    local params = { textDocument = vim.lsp.util.make_text_document_params(self.source), around = self.around }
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
    local node = self.nodes[vim.fn.line(".")]
    if node and node.kind == "more" then
      self:follow_tree()
      self:refresh()
    else
      vim.fn.win_gotoid(vim.fn.bufwinid(self.source))
    end
  end, { buffer = self.buf, desc = "Go to the node's text, or list more nodes" })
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
