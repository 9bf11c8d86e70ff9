-- Judges Lua texts by compiling them; oracle_test.go describes the exchange.
local compile = loadstring or load

---@param text string
local function answer(text)
  io.write(text, "\n")
  io.flush()
end

answer("{}")
for header in io.lines() do
  local size = tonumber(header:match("%d+"))
  local text = size > 0 and io.read(size) or ""
  -- As when Lua loads a file, a byte order mark and a first line with "#" are skipped.
  local chunk, message = compile((text:gsub("^\239\187\191", ""):gsub("^#[^\n]*", "")), "=text")
  answer(chunk and "{}" or '{"error": "' .. message:gsub('[^%w%p ]', "?"):gsub('["\\]', "'") .. '"}')
end
