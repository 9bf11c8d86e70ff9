--- Writing a grammar: its diagnostics, trees and fixes.
local probes = require("probes")
local scenario = require("scenario").add

--- Asks for code actions at the cursor, and picks the first whose edit writes a text.
local function apply_fix(text)
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return vim.inspect(item.action.edit):find('newText = "[^\n]*' .. vim.pesc(text)) ~= nil
    end))
  end
  vim.lsp.buf.code_action()
end

scenario("a newcomer's path", function(editor)
  -- Create a grammar, and get an ambiguity.
  vim.fn.rename(editor.folder .. "/calc.gzl", editor.folder .. "/draft.txt")
  editor:command("edit calc.gzl | 0read draft.txt | write")
  editor:expect({ "ambiguous" }, probes.diagnostics, "calc.gzl")
  editor:expect("string", probes.token_type, "calc.gzl", '"print"')

  -- See its two trees.
  editor:type("gg]d:Gzl ambiguity<CR>")
  editor:expect(true, probes.holds, "parse 1", '"else"')
  editor:expect(true, probes.holds, "parse 2", '"else"')
  editor:expect({ "statement" }, probes.marked, "parse 2", "GzlDiffers")
  editor:expect(true, function()
    return vim.fn.getbufoneline("parse 1", 3) ~= vim.fn.getbufoneline("parse 2", 3)
  end)
  editor:type("<C-w>jq")
  editor:expect(1, probes.windows)

  -- Apply the fix.
  editor:run(apply_fix, "+")
  editor:expect(true, probes.holds, "calc.gzl", '("else" statement)?+')
  editor:expect({}, probes.diagnostics, "calc.gzl")

  -- See a sample coloured, and open its tree.
  editor:type(":edit sample.calc<CR>")
  editor:expect("", function()
    return vim.bo.filetype
  end)
  editor:expect("keyword", probes.token_type, "^sample.calc", "print")
  editor:expect(true, probes.drawn_as, "42", "@number")
  editor:type(":Gzl tree<CR>")
  editor:expect(true, probes.holds, "tree of", 'name "total"')

  -- Edit the grammar without saving it, and see both change.
  editor:type(":split calc.gzl<CR>/name;<CR>ea #call<Esc>Go@highlight function call;<Esc>")
  editor:expect("function", probes.token_type, "^sample.calc", "total")
  editor:expect(true, probes.holds, "tree of", "call")

  -- The ambiguity comes back with the operator gone.
  editor:type("/?+<CR>lx")
  editor:expect({ "ambiguous" }, probes.diagnostics, "calc.gzl")
  editor:expect("keyword", probes.token_type, "^sample.calc", "print")
end)

scenario("a grammar on disk colours a file with an unknown extension", function(editor)
  editor:expect("keyword", probes.token_type, "sample.calc", "print")

  vim.fn.writefile({ '@highlight escape "print";' }, editor.folder .. "/calc.gzl", "a")
  editor:expect("escape", probes.token_type, "sample.calc", "print")
  editor:expect(true, probes.drawn_as, "print", "@string.escape")

  editor:type(":Gzl restart<CR>")
  editor:expect({ 2 }, function()
    return vim.tbl_map(function(client)
      return client.id
    end, vim.lsp.get_clients({ bufnr = 0 }))
  end)
  editor:expect("escape", probes.token_type, "sample.calc", "print")

  vim.fn.delete(editor.folder .. "/calc.gzl")
  editor:expect(false, probes.attached, "sample.calc")
  editor:expect(false, probes.token_type, "sample.calc", "print")
end, { "sample.calc" })

scenario("the tree follows the cursor both ways, and edits", function(editor)
  editor:expect(true, probes.attached, "sample.calc")
  editor:type(":Gzl tree<CR>/42<CR>")
  editor:expect({ 'number "42"' }, probes.marked, "tree of", "GzlCurrent")

  editor:type("<C-w>l?string<CR>")
  editor:expect({ '"<b>olé</b>"' }, probes.marked, "^sample.calc", "GzlCurrent")
  editor:type('/"total"<CR><CR>')
  editor:expect("total", function()
    return vim.bo.buftype == "" and vim.fn.expand("<cword>")
  end)

  editor:type("$x")
  editor:expect({ 'missing ";"' }, probes.marked, "tree of", "GzlError")
  editor:type(":Gzl tree<CR>")
  editor:expect(1, probes.windows)
  editor:expect({}, probes.marked, "^sample.calc", "GzlCurrent")
end, { "sample.calc" })

scenario("the tree of a large file is expanded at the cursor", function(editor)
  local lines = vim.fn["repeat"]({ "print 1, 2;" }, 20000)
  vim.fn.writefile(vim.list_extend(lines, { "print last;" }), editor.folder .. "/large.calc")
  editor:command("edit large.calc")
  editor:expect(true, probes.attached, "large.calc")
  editor:type(":Gzl tree<CR>Gw")
  editor:expect({ 'name "last"' }, probes.marked, "tree of", "GzlCurrent")
  editor:type("gg0w")
  editor:expect({ 'number "1"' }, probes.marked, "tree of", "GzlCurrent")

  -- The last line stands for the rest, and leads on to it.
  editor:expect(1, probes.count, "tree of", "\\^  … ")
  editor:type("<C-w>lG<CR>")
  editor:expect(2, probes.count, "tree of", "\\^  … ")

  editor:type("<C-w>h2GdG")
  editor:expect(0, probes.count, "tree of", " more")
end)

scenario("a test file is coloured, and its tree is that of the case at the cursor", function(editor)
  editor:write("calc.gzltest", { "=== one", "print 11;", "", "=== two", "print 22;" })
  editor:command("edit calc.gzltest")
  editor:expect("number", probes.token_type, "calc.gzltest", "11")
  editor:type("/11<CR>:Gzl tree<CR>")
  editor:expect({ 'number "11"' }, probes.marked, "tree of", "GzlCurrent")
  editor:type("/22<CR>")
  editor:expect({ 'number "22"' }, probes.marked, "tree of", "GzlCurrent")
end)

scenario("gq formats rules, and does not join them to a comment", function(editor)
  editor:write("a.gzl", { "// A comment.", 's   ->   t   "a";', 't   ->   "b";' })
  editor:command("edit a.gzl")
  editor:expect("string", probes.token_type, "a.gzl", '"a"')
  editor:type("gqG")
  editor:expect({ "// A comment.", 's -> t "a";', 't -> "b";' }, probes.lines)
end)

scenario("a lone CR does not shift a rename", function(editor)
  editor:write("a.gzl", { "/* one\rtwo */", "s -> old old;", 'old -> "b";' })
  editor:command("edit a.gzl")
  editor:expect("string", probes.token_type, "a.gzl", '"b"')
  editor:type("G0:lua vim.lsp.buf.rename('new')<CR>")
  editor:expect({ "/* one\rtwo */", "s -> new new;", 'new -> "b";' }, probes.lines)
end)

scenario("a second project is served too", function(editor)
  editor:expect(true, probes.attached, "sample.calc")
  local other = vim.fs.dirname(editor.folder) .. "/other [语]"
  vim.fn.mkdir(other)
  vim.fn.writefile({ '@language hi "*.hello";', 's -> "hello" "\\n";' }, other .. "/hi.gzl")
  vim.fn.writefile({ "hello" }, other .. "/a.hello")
  editor:command("edit " .. vim.fn.fnameescape(other .. "/a.hello"))
  editor:expect("keyword", probes.token_type, "a.hello", "hello")
end, { "sample.calc" })

scenario("the home folder is not scanned, but a grammar that is open or beside the file works", function(editor)
  local home = vim.fs.dirname(editor.folder) .. "/home/"
  vim.fn.mkdir(home .. "below")
  vim.fn.rename(editor.folder .. "/calc.gzl", home .. "below/calc.gzl")
  for _, name in ipairs({ "sample.calc", "steps.gzl", "moves.gzl", "walk.steps" }) do
    vim.fn.rename(editor.folder .. "/" .. name, home .. name)
  end
  editor:command("cd ~ | edit sample.calc")
  editor:expect(true, probes.knows, "json")
  editor:expect(false, probes.attached, "sample.calc")
  editor:command("split below/calc.gzl")
  editor:expect("keyword", probes.token_type, "sample.calc", "print")
  editor:command("split walk.steps")
  editor:expect("keyword", probes.token_type, "walk.steps", "go")
  editor:expect("-- %s", probes.option, "commentstring")
end)

scenario("a token leads to its rule", function(editor)
  editor:expect("number", probes.token_type, "sample.calc", "42")
  editor:type("/42<CR>gri")
  editor:expect("value -> number | string | name;", function()
    return vim.api.nvim_get_current_line()
  end)
end, { "sample.calc" })

scenario("a bundled language is off until it is named", function(editor)
  vim.fn.writefile({ "[1]" }, editor.folder .. "/a.json")
  editor:command("edit a.json")
  editor:expect(true, probes.knows, "json")
  editor:expect(false, probes.attached, "a.json")
  editor:command("let g:gzl = { 'bundled': ['json'] } | Gzl restart")
  editor:expect("number", probes.token_type, "a.json", "1")
end)

scenario("help, comments and health", function(editor)
  editor:type("gcc")
  editor:expect(true, probes.holds, "calc.gzl", "// @language")
  editor:type("u")
  editor:expect(true, probes.knows, "calc")
  editor:command("checkhealth gzl")
  editor:expect(true, probes.holds, "health:", "**/*.calc")
  editor:expect(false, probes.holds, "health:", "ERROR")
  editor:command("help gzl-settings")
  editor:expect(true, probes.holds, "gzl.txt", "*:Gzl-tree*")
end, { "calc.gzl" })

scenario("a missing server is named", function(editor)
  editor:expect(true, probes.said, "cannot run no-such-gzl")
  editor:command("checkhealth gzl")
  editor:expect(true, probes.holds, "health:", "cannot run no-such-gzl")
end, { "--cmd", "let g:gzl = { 'server': 'no-such-gzl' }", "calc.gzl" })

scenario("a faulty setting is named, and the defaults are used", function(editor)
  editor:expect(true, probes.said, "vim.g.gzl.bundled must be a list")
  editor:expect(true, probes.attached, "sample.calc")
end, { "--cmd", "let g:gzl = { 'bundled': 'json' }", "sample.calc" })
