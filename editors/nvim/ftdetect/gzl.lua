vim.filetype.add({ extension = { gzl = "gzl", gzltest = "gzltest" } })
