--- Gives a buffer the comments, pairs and indentation that the server worked out from its grammar.
local config = require("gzl.config")
local pairing = require("gzl.pairing")

local M = {}

---@alias gzl.Pair [string, string]

---@class gzl.Editing
---@field lineComment? string
---@field blockComment? gzl.Pair
---@field brackets? gzl.Pair[]
---@field blocks? gzl.Pair[] pairs of words
---@field quotes? gzl.Pair[]
---@field indentAfter? string[]
---@field outdent? string[]
---@field layout? boolean indentation is part of the syntax

---@class gzl.Applied
---@field editing gzl.Editing
---@field options table<string, string> the values that were replaced
---@field match_words? string the value that was replaced
---@field keys string[] the keys that were mapped

---@type table<integer, gzl.Applied> by buffer
local applied = {}

--- Whether Neovim's own support for a claimed file stays in charge, because it is for the same language.
---@param buf integer
---@param language gzl.Language
local function keeps_filetype(buf, language)
  local filetype = vim.bo[buf].filetype
  if language.name == "gzl" then
    return true
  elseif filetype == "" or language.origin == "package" then
    return false
  end
  return language.origin == "bundled" or filetype == language.name
end

--- A Vim pattern for a text, which is no part of a longer word.
---@param text string
local function token(text)
  return (text:match("^[%w_]") and [[\<]] or "") .. vim.fn.escape(text, [[\.*[~^$,:]]) .. (text:match("[%w_]$") and [[\>]] or "")
end

--- The brackets and the pairs of words.
---@param editing gzl.Editing
---@return gzl.Pair[]
local function nestings(editing)
  return vim.list_extend(vim.list_slice(editing.brackets or {}), editing.blocks or {})
end

--- The texts that take the line which they start back a level.
---@param editing gzl.Editing
---@return string[]
local function outdenters(editing)
  return vim.list_extend(vim.tbl_map(function(pair)
    return pair[2]
  end, nestings(editing)), editing.outdent or {})
end

--- The value of b:match_words. Openers that share a closer go in one group, or their nesting would be miscounted.
---@param editing gzl.Editing
local function match_words(editing)
  local openers, closers = {}, {}
  for _, pair in ipairs(nestings(editing)) do
    if not openers[pair[2]] then
      openers[pair[2]] = {}
      table.insert(closers, pair[2])
    end
    table.insert(openers[pair[2]], token(pair[1]))
  end
  return vim.iter(closers):map(function(closer)
    return ([[\%%(%s\):%s]]):format(table.concat(openers[closer], [[\|]]), token(closer))
  end):join(",")
end

---@param editing gzl.Editing
---@return table<string, string>
local function options_for(editing)
  local line, block = editing.lineComment, editing.blockComment
  local matchpairs, indentkeys = {}, { "!^F", "o", "O" }
  for _, pair in ipairs(nestings(editing)) do
    if pair[1]:match("^[^:,]$") and pair[2]:match("^[^:,]$") then
      table.insert(matchpairs, pair[1] .. ":" .. pair[2])
    end
  end
  for _, text in ipairs(outdenters(editing)) do
    if not text:find(",", 1, true) then
      table.insert(indentkeys, "0=" .. text)
    end
  end
  return {
    commentstring = line and line .. " %s" or block and block[1] .. " %s " .. block[2] or "",
    comments = line and ":" .. vim.fn.escape(line, ",\\") or "",
    matchpairs = table.concat(matchpairs, ","),
    indentexpr = "v:lua.require'gzl.editing'.indent(v:lnum)",
    indentkeys = table.concat(indentkeys, ","),
    syntax = "", -- or the colours of another 'filetype' would show through
  }
end

---@param buf integer
local function undo(buf)
  local old = applied[buf]
  applied[buf] = nil
  if not old or not vim.api.nvim_buf_is_loaded(buf) then
    return
  end
  for name, ours in pairs(options_for(old.editing)) do
    if vim.bo[buf][name] == ours then -- or else the user or a new 'filetype' has set it since
      vim.bo[buf][name] = old.options[name]
    end
  end
  vim.b[buf].match_words = old.match_words
  for _, key in ipairs(old.keys) do
    pcall(vim.keymap.del, "i", key, { buffer = buf }) -- the user may have removed it
  end
end

--- Applies a language's rules to a buffer, or with no language takes them away.
---@param buf integer
---@param language gzl.Language?
function M.apply(buf, language)
  local editing = language and not keeps_filetype(buf, language) and (language.editing or {}) or nil
  if vim.deep_equal(editing, applied[buf] and applied[buf].editing) then
    return
  end
  undo(buf)
  if not editing then
    return
  end
  local new = { editing = editing, options = {}, match_words = vim.b[buf].match_words, keys = {} }
  for name, value in pairs(options_for(editing)) do
    new.options[name] = vim.bo[buf][name]
    vim.bo[buf][name] = value
  end
  vim.b[buf].match_words = match_words(editing)
  if config.get().close_pairs then
    new.keys = pairing.map(buf, editing)
  end
  applied[buf] = new
  vim.api.nvim_exec_autocmds("User", { pattern = "GzlEditing", data = { buf = buf }, modeline = false })
end

--- A line without its comment, and with its strings emptied.
---@param line string
---@param editing gzl.Editing
local function code_of(line, editing)
  local never = [[\%$x]]
  local ignored = vim.tbl_map(function(pair)
    return ([[%s\%%(\\.\|[^\\]\)\{-}%s]]):format(token(pair[1]), token(pair[2]))
  end, editing.quotes or {})
  table.insert(ignored, never)
  local comment = editing.lineComment and token(editing.lineComment) .. ".*" or never
  local pattern = ([[\C\(%s\)\|%s]]):format(table.concat(ignored, [[\|]]), comment)
  return vim.trim(vim.fn.substitute(line, pattern, [[\=submatch(1) == '' ? '' : '_']], "g"))
end

--- Whether the lines after some code are indented: it ends in a trigger, or leaves a pair open.
---@param code string
---@param editing gzl.Editing
local function opens(code, editing)
  for _, text in ipairs(editing.indentAfter or {}) do
    if vim.fn.match(code, [[\C]] .. token(text) .. "$") >= 0 then
      return true
    end
  end
  local closers = {}
  for _, pair in ipairs(nestings(editing)) do
    closers[pair[1]] = closers[pair[1]] or {}
    table.insert(closers[pair[1]], token(pair[2]))
  end
  return vim.iter(closers):any(function(opener, patterns)
    return vim.fn.match(code, ([[\C%s\%%(.*\%%(%s\)\)\@!]]):format(token(opener), table.concat(patterns, [[\|]]))) >= 0
  end)
end

--- The 'indentexpr': one level more after a line that opens something, and one less for a line that starts by closing.
---@param lnum integer
---@return integer
function M.indent(lnum)
  local state, above = applied[vim.api.nvim_get_current_buf()], vim.fn.prevnonblank(lnum - 1)
  if not state or above == 0 then
    return -1
  end
  local editing, line = state.editing, vim.fn.getline(lnum)
  local levels = opens(code_of(vim.fn.getline(above), editing), editing) and 1 or 0
  if vim.iter(outdenters(editing)):any(function(text)
    return vim.fn.match(line, [[\C^\s*]] .. token(text)) >= 0
  end) then
    levels = levels - 1
  end
  local indent = math.max(0, vim.fn.indent(above) + levels * vim.fn.shiftwidth())
  -- Where indentation itself ends a block, only the writer knows that a line has left one.
  if editing.layout and levels == 0 and line:match("%S") and vim.fn.mode() ~= "i" then
    return math.min(indent, vim.fn.indent(lnum))
  end
  return indent
end

return M
