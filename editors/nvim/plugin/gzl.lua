if vim.g.loaded_gzl then
  return
end
vim.g.loaded_gzl = true

if vim.fn.has("nvim-0.12") == 0 then
  vim.notify("gzl needs Neovim 0.12 or later", vim.log.levels.WARN)
  return
end

for group, link in pairs({
  -- The token types that gzl adds to LSP's.
  ["@lsp.type.escape"] = "@string.escape",
  ["@lsp.type.constant"] = "@constant",
  ["@lsp.type.punctuation"] = "@punctuation.delimiter",

  GzlRule = "Function",
  GzlToken = "Type",
  GzlSlot = "Identifier",
  GzlText = "String",
  GzlNote = "Comment",
  GzlError = "DiagnosticError",
  GzlDiffers = "DiffText",
  GzlCurrent = "Visual",
}) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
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

-- Any file may belong to a user's language, and only the server knows which do.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost", "BufWritePost" }, {
  group = vim.api.nvim_create_augroup("gzl", {}),
  callback = function(event)
    -- After the other handlers, so that the file type is known.
    vim.schedule(function()
      require("gzl.client").visit(event.buf)
    end)
  end,
})

-- A plugin manager may load this after files were opened.
vim.schedule(function()
  require("gzl.client").visit_all()
end)
