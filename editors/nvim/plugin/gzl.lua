if vim.g.loaded_gzl then
  return
end
vim.g.loaded_gzl = true

if vim.fn.has("nvim-0.12") == 0 then
  vim.notify("gzl needs Neovim 0.12 or later", vim.log.levels.WARN)
  return
end

for name, link in pairs({
  -- The token types that gzl adds to LSP's.
  ["@lsp.type.escape"] = "@string.escape",
  ["@lsp.type.constant"] = "@constant",
  ["@lsp.type.punctuation"] = "@punctuation.delimiter",
  ["@lsp.type.tag"] = "@tag",
  ["@lsp.type.attribute"] = "@property",
  ["@lsp.type.heading"] = "@markup.heading",
  ["@lsp.type.emphasis"] = "@markup.italic",
  ["@lsp.type.strong"] = "@markup.strong",
  ["@lsp.type.link"] = "@markup.link",

  GzlStorage = "Identifier",
  GzlBuiltin = "@variable.builtin",
  GzlRule = "Function",
  GzlToken = "Type",
  GzlSlot = "Identifier",
  GzlText = "String",
  GzlNote = "Comment",
  GzlError = "DiagnosticError",
  GzlDiffers = "DiffText",
  GzlCurrent = "Visual",
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

---@type table<string, fun()>
local commands = {
  tree = function()
    require("gzl.tree").toggle()
  end,
  ambiguity = function()
    require("gzl.ambiguity").show()
  end,
  restart = function()
    require("gzl.client").restart()
  end,
}
local names = vim.fn.sort(vim.tbl_keys(commands))

vim.api.nvim_create_user_command("Gzl", function(call)
  if commands[call.args] then
    commands[call.args]()
  else
    vim.notify("gzl: use :Gzl " .. table.concat(names, "|"), vim.log.levels.ERROR)
  end
end, {
  nargs = "?",
  bar = true,
  desc = "Show a parse tree or an ambiguity, or restart the gzl server",
  complete = function(prefix)
    return vim.tbl_filter(function(name)
      return vim.startswith(name, prefix)
    end, names)
  end,
})

local group = vim.api.nvim_create_augroup("gzl", {})

---@param buf integer
local function visit(buf)
  -- After the other handlers, so that the file type is known.
  vim.schedule(function()
    require("gzl.client").visit({ buf })
  end)
end

-- Any file may belong to a user's language, and only the server knows which do.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost", "BufWritePost" }, {
  group = group,
  callback = function(event)
    visit(event.buf)
  end,
})

-- The server knows a buffer by the name and the file type with which it was attached.
vim.api.nvim_create_autocmd({ "BufFilePre", "FileType", "BufUnload" }, {
  group = group,
  callback = function(event)
    require("gzl.client").detach(event.buf)
    visit(event.buf)
  end,
})

vim.api.nvim_create_autocmd("LspTokenUpdate", {
  group = group,
  callback = function(event)
    require("gzl.colours").refine(event.buf, event.data.client_id, event.data.token)
  end,
})

local visit_all = vim.schedule_wrap(function()
  require("gzl.client").visit_all()
end)

-- A plugin that `gzl package` wrote announces itself with this.
vim.api.nvim_create_autocmd("User", { group = group, pattern = "GzlPackage", callback = visit_all })

-- A plugin manager may load this after files were opened.
visit_all()
