--- Functions that look at the editor from inside. Buffers are named by a part of their name.
local M = {}

--- The type of the semantic token at the first occurrence of a text, or false.
function M.token_type(name, text)
  local buf = vim.fn.bufnr(name)
  local match = vim.fn.matchbufline(buf, "\\V" .. text, 1, "$")[1]
  local token = (vim.lsp.semantic_tokens.get_at_pos(buf, match.lnum - 1, match.byteidx) or {})[1]
  return token and token.type or false
end

--- Whether a text in the current window is drawn in the colour of a highlight group.
function M.drawn_as(text, group)
  vim.o.termguicolors = true
  vim.api.nvim_set_hl(0, group, { fg = 0x123456 })
  vim.api.nvim__inspect_cell(1, 0, 0)
  vim.cmd("redraw!")
  local at = vim.fn.screenpos(0, unpack(vim.fn.searchpos("\\V" .. text, "ncw")))
  return vim.api.nvim__inspect_cell(1, at.row - 1, at.col - 1)[2].foreground == 0x123456
end

function M.diagnostics(name)
  return vim.tbl_map(function(d)
    return d.code or d.message
  end, vim.diagnostic.get(vim.fn.bufnr(name)))
end

function M.attached(name)
  return #vim.lsp.get_clients({ name = "gzl", bufnr = vim.fn.bufnr(name) }) > 0
end

function M.knows(language)
  return vim.iter(require("gzl.client").languages):any(function(known)
    return known.name == language
  end)
end

--- Whether a buffer has a line that holds a text.
function M.holds(name, text)
  return vim.fn.bufnr(name) > 0 and #vim.fn.matchbufline(vim.fn.bufnr(name), "\\V" .. text, 1, "$") > 0
end

--- The texts that the plugin has marked in a buffer with a highlight group.
function M.marked(name, group)
  local buf, texts = vim.fn.bufnr(name), {}
  for _, mark in ipairs(buf > 0 and vim.api.nvim_buf_get_extmarks(buf, -1, 0, -1, { details = true }) or {}) do
    local row, column, details = mark[2], mark[3], mark[4]
    if details.line_hl_group == group then
      table.insert(texts, vim.trim(vim.fn.getbufoneline(buf, row + 1)))
    elseif details.hl_group == group then
      table.insert(texts, table.concat(vim.api.nvim_buf_get_text(buf, row, column, details.end_row, details.end_col, {}), "\n"))
    end
  end
  return texts
end

--- How many lines of a buffer hold a text.
function M.count(name, text)
  return #vim.fn.matchbufline(vim.fn.bufnr(name), "\\V" .. text, 1, "$")
end

--- The lines of the current buffer.
function M.lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

--- The value of an option of the current buffer.
function M.option(name)
  return vim.bo[name]
end

--- How each word of the current buffer is drawn, as a text that differs where their looks do.
function M.looks()
  vim.o.termguicolors = true
  vim.api.nvim__inspect_cell(1, 0, 0)
  vim.cmd("redraw!")
  local looks = {}
  for row, word in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local at = vim.fn.screenpos(0, row, 1)
    local cell = vim.api.nvim__inspect_cell(1, at.row - 1, at.col - 1)[2]
    local normal = vim.api.nvim_get_hl(0, { name = "Normal" }).fg
    local parts = { cell.foreground and cell.foreground ~= normal and ("#%06x"):format(cell.foreground) or "plain" }
    for _, style in ipairs({ "bold", "italic", "underline" }) do
      table.insert(parts, cell[style] and style or nil)
    end
    looks[word] = table.concat(parts, " ")
  end
  return looks
end

--- The ids of the servers that are running or starting.
function M.servers()
  return vim.iter(vim.lsp.get_clients({ name = "gzl", _uninitialized = true })):map(function(client)
    return not client:is_stopped() and client.id or nil
  end):totable()
end

function M.windows()
  return #vim.api.nvim_list_wins()
end

function M.said(text)
  return vim.fn.execute("messages"):find(text, 1, true) ~= nil
end

return M
