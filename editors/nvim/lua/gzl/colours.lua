--- Colours the standard token types that Neovim's own links do not tell apart. Changing those links would change the
--- tokens of every other server too.
local client = require("gzl.client")

local M = {}

---@param token STTokenRange
---@return string? group
local function group_of(token)
  if token.type == "modifier" or (token.type == "keyword" and token.modifiers.storage) then
    return "GzlStorage"
  elseif token.type == "variable" and token.modifiers.defaultLibrary then
    return "GzlBuiltin"
  end
end

---@param buf integer
---@param client_id integer
---@param token STTokenRange
function M.refine(buf, client_id, token)
  local server, group = client.get(), group_of(token)
  if group and server and server.id == client_id then
    -- Above the type's own group, and below any that a colour scheme gives to the type with a modifier.
    vim.lsp.semantic_tokens.highlight_token(token, buf, client_id, group, { priority = vim.hl.priorities.semantic_tokens + 1 })
  end
end

return M
