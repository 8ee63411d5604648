-- Edits the files as a user would, and prints what it saw.
local seen = {}

local function wait(what, condition)
  assert(vim.wait(120000, condition, 10), "never came: " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

-- The words that are underlined, once there are so many errors.
local function marked(buffer, count)
  local function errors()
    return vim.diagnostic.get(buffer, { severity = vim.diagnostic.severity.ERROR })
  end
  wait(count .. " errors", function()
    return #errors() == count
  end)
  return vim.tbl_map(function(it)
    return vim.api.nvim_buf_get_text(buffer, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, errors())
end

local function act(kind)
  local before = vim.b.changedtick
  vim.lsp.buf.code_action({ context = { only = { kind } }, apply = true })
  wait(kind, function()
    return vim.b.changedtick ~= before
  end)
end

vim.lsp.config("kmanifest", {
  on_exit = function(code)
    seen.exit_code = code
  end,
})
vim.cmd.edit("web.yaml")
seen.marked = marked(0, 3)
local client = vim.lsp.get_clients({ name = "kmanifest" })[1]

vim.fn.cursor(6, 1)
act("quickfix")
seen.after_quick_fix = line(6)
act("source.fixAll")
marked(0, 0)
vim.cmd.write()

vim.fn.append(6, "  minRe")
local place = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 6, character = 7 } }
local web = vim.api.nvim_get_current_buf()
for _, item in ipairs(client:request_sync("textDocument/completion", place, 120000, web).result.items) do
  if item.label == "minReadySeconds" then
    vim.lsp.util.apply_text_edits({ item.textEdit }, web, client.offset_encoding)
  end
end
seen.completed = line(7)

vim.cmd.edit("oven.yaml")
local oven = vim.api.nvim_get_current_buf()
seen.too_hot = marked(oven, 1)
vim.fn.cursor(5, 4)
vim.lsp.buf.hover()
wait("a hover", function()
  return vim.b.lsp_floating_preview ~= nil
end)
seen.hover = table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, "$"), "\n")

vim.cmd.edit("crd.yaml")
wait("the server", function()
  return vim.lsp.buf_is_attached(0, client.id)
end)
vim.cmd("%s/250/350/ | write")
marked(oven, 0)

client:stop()
wait("the end", function()
  return seen.exit_code ~= nil
end)
io.stdout:write(vim.json.encode(seen))
