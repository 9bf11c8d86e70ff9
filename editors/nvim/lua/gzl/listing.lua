--- Read-only buffers that list a tree, one node a line.
local M = {}

local namespace = vim.api.nvim_create_namespace("gzl.listing")

---@alias gzl.Line [string, string?][] pieces of text, each with its highlight group

--- Creates an empty listing, which is wiped when its window closes.
---@param title string
---@return integer buf
function M.create(title)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buf, ("gzl://%d/%s"):format(buf, title))
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modifiable = false
  vim.bo[buf].shiftwidth = 2
  vim.keymap.set("n", "q", "<Cmd>quit<CR>", { buffer = buf, nowait = true, desc = "Close the tree" })
  return buf
end

--- Shows a listing in a new split, and leaves the cursor where it is.
---@param buf integer
---@param beside integer the window to split
---@param side "right"|"below"
---@return integer win
function M.open(buf, beside, side)
  local win = vim.api.nvim_open_win(buf, false, { win = beside, split = side })
  for option, value in pairs({
    wrap = false,
    number = false,
    relativenumber = false,
    list = false,
    spell = false,
    foldmethod = "indent",
    foldlevel = 99,
  }) do
    vim.wo[win][0][option] = value
  end
  vim.bo[buf].filetype = "gzltree" -- last, so that the user's FileType handlers win
  return win
end

--- Replaces the text of a listing.
---@param buf integer
---@param lines gzl.Line[]
function M.fill(buf, lines)
  local texts, marks = {}, {}
  for row, line in ipairs(lines) do
    local text = ""
    for _, piece in ipairs(line) do
      local start = #text
      text = text .. piece[1]:gsub("[\r\n]", { ["\r"] = "\\r", ["\n"] = "\\n" })
      if piece[2] then
        table.insert(marks, { row - 1, start, { end_col = #text, hl_group = piece[2] } })
      end
    end
    texts[row] = text
  end
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, texts)
  vim.bo[buf].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buf, namespace, unpack(mark))
  end
end

--- Appends a line for each node of a tree, in document order.
---@generic T: { children?: T[] }
---@param lines gzl.Line[]
---@param root T
---@param describe fun(node: T): gzl.Line
---@return table<integer, T> nodes by line number
function M.append(lines, root, describe)
  local nodes = {}
  local function visit(node, depth)
    table.insert(lines, vim.list_extend({ { ("  "):rep(depth) } }, describe(node)))
    nodes[#lines] = node
    for _, child in ipairs(node.children or {}) do
      visit(child, depth + 1)
    end
  end
  visit(root, 0)
  return nodes
end

return M
