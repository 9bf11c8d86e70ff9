--- Shows the two parses of an ambiguous text side by side.
local client = require("gzl.client")
local listing = require("gzl.listing")

local M = {}

---@class gzl.Rival
---@field name string
---@field leaf? boolean
---@field differs? boolean
---@field children? gzl.Rival[]

---@class gzl.Ambiguity
---@field message string
---@field example string
---@field trees { root: gzl.Rival, caption?: string }[]

---@type integer[] the buffers on show
local shown = {}

local function close()
  for _, buf in ipairs(shown) do
    if vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_delete(buf, { force = true })
    end
  end
  shown = {}
end

---@param node gzl.Rival
---@return gzl.Line
local function describe(node)
  return { { node.name, node.leaf and "GzlText" or node.differs and "GzlDiffers" or "GzlRule" } }
end

---@param ambiguity gzl.Ambiguity
---@param win integer
local function open(ambiguity, win)
  for index, tree in ipairs(ambiguity.trees) do
    local lines = { { { ambiguity.message, "GzlNote" } }, { { ambiguity.example, "GzlText" } } }
    for line in vim.gsplit(tree.caption or "", "\n") do
      table.insert(lines, { { line, "Title" } })
    end
    table.insert(lines, {})
    listing.append(lines, tree.root, describe)
    local buf = listing.create("parse " .. index)
    listing.fill(buf, lines)
    vim.keymap.set("n", "q", close, { buffer = buf, nowait = true, desc = "Close both trees" })
    win = listing.open(buf, win, index == 1 and "below" or "right")
    table.insert(shown, buf)
  end
end

--- Shows the ambiguity under the cursor, or else the grammar's first.
function M.show()
  local buf, win = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  local server = client.serving(buf)
  if not server then
    return
  end
  local params = vim.lsp.util.make_position_params(win, server.offset_encoding)
  server:request("gzl/ambiguities", params, function(err, ambiguities)
    close()
    if err then
      vim.notify("gzl: " .. err.message, vim.log.levels.WARN)
    elseif not (ambiguities and ambiguities[1]) then
      vim.notify("gzl: no ambiguity was found")
    elseif vim.api.nvim_win_is_valid(win) then
      open(ambiguities[1], win)
    end
  end, buf)
end

return M
