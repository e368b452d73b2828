-- An author's session in Neovim. It prints what it saw, as JSON.
local seen = {}

local function diagnostic(buffer, code)
  for _, each in ipairs(vim.diagnostic.get(buffer)) do
    if each.code == code then
      return each
    end
  end
end

local function wait(what, condition)
  assert(vim.wait(120000, condition, 20), "timed out: " .. what)
end

local function marked(buffer, code)
  wait(code, function() return diagnostic(buffer, code) ~= nil end)
  local found = diagnostic(buffer, code)
  return vim.api.nvim_buf_get_text(buffer, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

local function ask(method)
  local client = vim.lsp.get_clients({ name = "syclspec" })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return client:request_sync(method, params, 120000, 0).result
end

vim.cmd.edit("supported/sycl_ext_acme_base.asciidoc")
local base = vim.api.nvim_get_current_buf()
vim.cmd.edit("supported/sycl_ext_acme_lanes.asciidoc")
local lanes = vim.api.nvim_get_current_buf()

vim.cmd([[%s/_Returns:_ The lanes/_Retruns:_ The lanes/]])
seen.label = marked(lanes, "label-misspelt")
go_to("Retruns")
vim.lsp.buf.code_action({ apply = true })
wait("the fix", function() return diagnostic(lanes, "label-misspelt") == nil end)
seen.fixed = vim.api.nvim_get_current_line()

vim.cmd([[%s/`dev`/`devise`/]])
seen.parameter = marked(lanes, "parameter-unknown")
vim.cmd([[%s/`devise`/`dev`/]])

go_to("lane_count")
seen.hover = ask("textDocument/hover").contents.value
seen.outline = vim.tbl_map(function(each) return each.name end, ask("textDocument/documentSymbol"))
go_to([[errc::\zs]])
seen.completion = vim.tbl_map(function(each) return each.label end, ask("textDocument/completion").items)

vim.cmd([[%s/const device&/const devise\&/]])
vim.cmd.write()
seen.compiled = marked(lanes, "synopsis-compile")

go_to("tier level")
vim.lsp.buf.definition()
wait("the jump", function() return vim.api.nvim_get_current_buf() == base end)
seen.definition = vim.fn.expand("<cword>")

vim.cmd([[%s/\[\[tiers\]\]//]])
seen.neighbour = marked(lanes, "xref-broken")

io.stdout:write(vim.json.encode(seen))
