--- Which buffers are served, and by how many servers.
local probes = require("probes")
local scenarios = require("scenario")
local scenario = scenarios.add

scenario("a grammar in two files is judged as a whole", function(editor)
  editor:expect("keyword", probes.token_type, "walk.steps", "go")
  editor:command("split moves.gzl")
  editor:expect("string", probes.token_type, "moves.gzl", '"go"')
  editor:type('Gf;i | "go" number<Esc>')
  editor:expect({ "ambiguous" }, probes.diagnostics, "moves.gzl")
  editor:type(":Gzl ambiguity<CR>")
  editor:expect(true, probes.holds, "parse 1", '"go"')
  editor:type("u")
  editor:expect({}, probes.diagnostics, "moves.gzl")
end, { "walk.steps" })

scenario("a file that two globs match is served once, and stays when they change", function(editor)
  editor:type("A]<Esc>")
  editor:expect(1, function()
    return #vim.diagnostic.get(0)
  end)
  editor:type([[:split steps.gzl<CR>:%s/"\*.steps" "walk.\*"/"*.{steps,more}"/<CR>:%s/"say"/"tell"/<CR>]])
  editor:expect(false, probes.token_type, "walk.steps", "say")
  editor:expect("keyword", probes.token_type, "walk.steps", "go")
end, { "walk.steps" })

scenario("hidden buffers and other tabs get their diagnostics", function(editor)
  editor:write("bad.steps", { "go go" })
  editor:expect(true, probes.attached, "sample.calc")
  editor:expect({ "ambiguous" }, probes.diagnostics, "calc.gzl")
  editor:command("call bufload(bufadd('bad.steps'))")
  editor:expect(true, function()
    return #vim.diagnostic.get(vim.fn.bufnr("bad.steps")) > 0
  end)
end, { "-p", "sample.calc", "calc.gzl" })

scenario(":lsp restart leaves one server, which goes on attaching", function(editor)
  editor:expect("keyword", probes.token_type, "sample.calc", "print")
  editor:command("lsp restart")
  editor:expect({ 2 }, probes.servers)
  editor:expect(true, probes.attached, "sample.calc")
  editor:command("edit walk.steps")
  editor:expect("keyword", probes.token_type, "walk.steps", "go")
  editor:expect({ 2 }, probes.servers)
end, { "sample.calc" })

scenario("a buffer is attached when it gets a file type or a name", function(editor)
  editor:type('is -> t;<Esc>:set ft=gzl<CR>:file scratch<CR>')
  editor:expect({ "undefined" }, probes.diagnostics, "%")

  editor:write("draft.txt", { "s -> t;" })
  editor:command("edit draft.txt | set ft=gzl")
  editor:expect({ "undefined" }, probes.diagnostics, "draft.txt")
  editor:command("set ft=text")
  editor:expect(false, probes.attached, "draft.txt")

  editor:type(":enew<CR>iprint 1; go 2<Esc>:file new.calc<CR>")
  editor:expect("keyword", probes.token_type, "%", "print")
  editor:command("file new.steps")
  editor:expect("keyword", probes.token_type, "%", "go")
  editor:command("set ft=gzl")
  editor:expect("// %s", probes.option, "commentstring")
end)

scenario("the server's globs decide, in any folder", function(editor)
  editor:write("[id]/odd.gzl", { '@language odd "*.[^a]2" "data/*.txt";', 's -> "odd" "\\n";' })
  for _, name in ipairs({ "[id]/x.b2", "[id]/data/y.txt" }) do
    editor:write(name, { "odd" })
    editor:command("edit " .. vim.fn.fnameescape(name))
    editor:expect("keyword", probes.token_type, "%", "odd")
  end
end)

scenario("a first line and a name in capitals are claimed", function(editor)
  editor:write("script", { "#!/usr/bin/env palette", "flow" })
  editor:write("OLD.CALC", { "print 1;" })
  editor:command("edit script")
  editor:expect("keyword", probes.token_type, "script", "flow")
  editor:command("edit OLD.CALC")
  editor:expect("keyword", probes.token_type, "OLD.CALC", "print")
end)

scenarios.add_bare("the repository's URL installs the plugin", function(editor)
  -- A repository of its own, so that changes which are not committed yet are tested too.
  local checkout = vim.fs.abspath(vim.fs.dirname(arg[0]) .. "/../../..")
  local repository = vim.fs.dirname(editor.folder) .. "/gzl"
  vim.fn.mkdir(repository .. "/editors", "p")
  for _, command in ipairs({
    { "cp", "-R", checkout .. "/plugin", checkout .. "/parser", "." },
    { "cp", "-R", checkout .. "/editors/nvim", "editors" },
    { "git", "init", "--quiet" },
    { "git", "add", "." },
    { "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Test" },
  }) do
    local result = vim.system(command, { cwd = repository }):wait()
    assert(result.code == 0, result.stderr)
  end
  editor:command("edit calc.gzl")
  editor:run(function(url)
    vim.opt.packpath:append(vim.fn.stdpath("data") .. "/site") -- which --clean leaves out
    vim.pack.add({ url }, { confirm = false })
  end, vim.uri_from_fname(repository))
  editor:expect({ "ambiguous" }, probes.diagnostics, "calc.gzl")
  editor:expect("// %s", probes.option, "commentstring")
  editor:command("edit sample.calc | help gzl-settings")
  editor:expect("keyword", probes.token_type, "sample.calc", "print")
  editor:expect({}, function()
    return vim.api.nvim_get_runtime_file("parser/*.go", true)
  end)
end)
