--- Closes brackets and quotes as they are typed.
local M = {}

--- These move within the line without starting a new undo step.
local LEFT, RIGHT = "<C-g>U<Left>", "<C-g>U<Right>"

---@return string before, string after the line on each side of the cursor
local function around_cursor()
  local line, column = vim.api.nvim_get_current_line(), vim.api.nvim_win_get_cursor(0)[2]
  return line:sub(1, column), line:sub(column + 1)
end

---@param text string
local function as_keys(text)
  return (text:gsub("<", "<lt>"))
end

--- Whether the character before the cursor is in a string or a comment that goes on.
---@param before string
---@param editing gzl.Editing
local function in_text(before, editing)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  if editing.lineComment and before:match("^%s*" .. vim.pesc(editing.lineComment)) then
    return true
  end
  return vim.iter(vim.lsp.semantic_tokens.get_at_pos(0, row - 1, math.max(0, column - 1)) or {}):any(function(token)
    return token.type == "comment" or (token.type == "string" and token.end_col > column)
  end)
end

--- What a key types: it steps over its own closer, or brings one along.
---@param key string
---@param closer_of table<string, string>
---@param closers table<string, boolean>
---@param editing gzl.Editing
local function typed(key, closer_of, closers, editing)
  local before, after = around_cursor()
  local closer = closer_of[key]
  if closers[key] and vim.startswith(after, key) and not vim.endswith(before, "\\") then
    return RIGHT
  end
  local crowded = after:match("^[%w_\128-\255]") or (closer == key and before:match("[%w_\\\128-\255]$"))
  if not closer or crowded or in_text(before, editing) then
    return as_keys(key)
  end
  return as_keys(key .. closer) .. LEFT
end

--- Maps the one-character brackets and quotes of a language in a buffer. A key that has a mapping, from another
--- plugin that closes pairs for instance, keeps it.
---@param buf integer
---@param editing gzl.Editing
---@return string[] keys those that were mapped
function M.map(buf, editing)
  local closer_of, closers = {}, {}
  for _, pair in ipairs(vim.list_extend(vim.list_slice(editing.brackets or {}), editing.quotes or {})) do
    if vim.fn.strchars(pair[1]) == 1 and vim.fn.strchars(pair[2]) == 1 then
      closer_of[pair[1]], closers[pair[2]] = pair[2], true
    end
  end
  ---@param inside string the keys to type between an empty pair
  ---@param otherwise string
  local function between(inside, otherwise)
    return function()
      local before, after = around_cursor()
      return vim.iter(closer_of):any(function(opener, closer)
        return vim.endswith(before, opener) and vim.startswith(after, closer)
      end) and inside or otherwise
    end
  end
  local actions = {}
  if next(closers) then
    actions["<BS>"] = between("<BS><Del>", "<BS>")
    actions["<CR>"] = between("<CR><C-o>O", "<C-]><CR>")
  end
  for key in pairs(vim.tbl_extend("keep", closer_of, closers)) do
    actions[as_keys(key)] = function()
      return typed(key, closer_of, closers, editing)
    end
  end
  local keys = {}
  vim.api.nvim_buf_call(buf, function()
    for key, action in pairs(actions) do
      if vim.fn.maparg(key, "i") == "" then
        -- Not an expression mapping: in a macro, that would run before the text ahead of it is in the buffer.
        vim.keymap.set("i", key, function()
          vim.api.nvim_feedkeys(vim.keycode(action()), "in", false)
        end, { buffer = buf, desc = "gzl: keep brackets and quotes in pairs" })
        table.insert(keys, key)
      end
    end
  end)
  return keys
end

return M
