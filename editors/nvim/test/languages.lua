--- Using a language that a grammar defines: its colours, its editing, and its package.
local probes = require("probes")
local scenario = require("scenario").add

scenario("two languages side by side keep their own comments, pairs and indentation", function(editor)
  editor:command("set shiftwidth=2 expandtab | vsplit sample.calc")
  editor:expect("# %s", probes.option, "commentstring")
  editor:type('gg"_dGiprint "a";<Esc>oprint "<Esc>kgcc')
  editor:expect({ '# print "a";', 'print ""' }, probes.lines)

  editor:type("<C-w>p")
  editor:expect("-- %s", probes.option, "commentstring")
  editor:type('gg"_dGido<CR>[<CR>go 1<Esc>jo[<BS>say \'end<Right> -- do<Esc>')
  editor:type(":set formatoptions-=r<CR>A<CR>end<Esc>")
  editor:expect({ "do", "  [", "    go 1", "  ]", "  say 'end' -- do", "end" }, probes.lines)
  editor:type("2G^%gcc")
  editor:expect(true, probes.holds, "walk.steps", "  -- ]")

  -- The rules follow the grammar, and go with it.
  editor:type([[:split steps.gzl<CR>:%s/--\[/;[/<CR><C-w>p]])
  editor:expect("; %s", probes.option, "commentstring")
  editor:type("<C-w>p:%s/@language.*//<CR><C-w>p")
  editor:expect("", probes.option, "commentstring")
  editor:expect("", function()
    return vim.fn.maparg("[", "i")
  end)
end, { "walk.steps" })

scenario("a layout grammar indents after its trigger", function(editor)
  editor:write("nest.gzl", {
    '@language nest "*.nest";',
    "@allow space in s;",
    's -> ("leaf" $eol | "node" ":" $eol $indent s $dedent)+;',
    "space: /[ ]+/;",
  })
  editor:command("set shiftwidth=2 expandtab | edit a.nest")
  editor:expect(true, probes.attached, "a.nest")
  editor:type("inode:<CR>leaf<CR><C-d>leaf<Esc>gg=G")
  editor:expect({ "node:", "  leaf", "leaf" }, probes.lines)
end)

scenario("the default theme tells the highlight types apart, dark and light", function(editor)
  editor:expect("link", probes.token_type, "all.palette", "url")
  for background, colours in pairs({ dark = { "#8cf8f7", "#a6dbff" }, light = { "#007373", "#004c73" } }) do
    local cyan, blue = unpack(colours)
    editor:command("set background=" .. background)
    editor:expect({
      flow = "plain bold",
      func = blue .. " bold",
      typeof = "plain bold",
      static = blue,
      this = cyan,
      plain = "plain",
      regex = cyan,
      elem = cyan,
      attr = blue,
      title = "plain bold",
      stress = "plain italic",
      loud = "plain bold",
      url = "plain underline",
    }, probes.looks)
  end
end, { "all.palette" })

scenario("a package gives a language to a folder with no grammar", function(editor)
  local top = vim.fs.dirname(editor.folder)
  local packed = vim.system({ "gzl", "package", "steps.gzl", "-o", top .. "/site/pack/mine/opt" }, { cwd = editor.folder }):wait()
  assert(packed.code == 0, packed.stderr)
  vim.fn.delete(editor.folder, "rf")
  editor:write("a.steps", { "go 1" })
  editor:write("walk.on", { "go 2" })
  editor:command("cd " .. editor.folder .. " | edit walk.on")
  editor:expect(true, probes.knows, "json")

  editor:command("set packpath+=" .. top .. "/site | packadd steps.nvim")
  editor:expect("steps", probes.option, "filetype")
  editor:expect("keyword", probes.token_type, "walk.on", "go")
  editor:command("edit a.steps")
  editor:expect("steps", probes.option, "filetype")
  editor:expect("number", probes.token_type, "a.steps", "1")
  editor:expect("-- %s", probes.option, "commentstring")
end)
