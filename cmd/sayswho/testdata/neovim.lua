-- An author moves cited code, mends the guide from its diagnostic, and quotes a line.
local function eventually(what, holds)
  assert(vim.wait(60000, holds, 20), 'waited in vain for ' .. what)
end

local function edit(name)
  vim.cmd('hide edit ' .. name)
  local buffer = vim.api.nvim_get_current_buf()
  eventually('the server', function() return #vim.lsp.get_clients({ bufnr = buffer }) > 0 end)
  return buffer
end

local guide = edit('guide.md')
vim.api.nvim_buf_set_text(guide, 2, 0, 2, 0, { '😀 ' })
local code = edit('client.go')
vim.api.nvim_buf_set_lines(code, 0, 0, true, { '// Package client dials.' })
eventually('two diagnostics', function() return #vim.diagnostic.get(guide) == 2 end)

local first = vim.diagnostic.get(guide, { lnum = 2 })[1]
local marked = vim.api.nvim_buf_get_text(guide, 2, first.col, 2, first.end_col, {})[1]
assert(marked == '`client.go:3`', marked)

vim.cmd('normal! 4GV')
vim.lsp.buf.code_action({ apply = true })
vim.cmd('normal! \27')

edit('guide.md')
vim.api.nvim_win_set_cursor(0, { 3, first.col + 2 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
eventually('the fix', function() return #vim.diagnostic.get(guide) == 1 end)

vim.api.nvim_buf_set_lines(guide, -1, -1, true, { '', '>' })
-- The keys of a user, since Neovim's own menu takes less of an offer than the protocol has.
function AwaitOffer()
  eventually('the offer', function() return vim.startswith(vim.api.nvim_get_current_line(), '> const') end)
end
vim.api.nvim_feedkeys(vim.keycode('GA<C-x><C-o><Cmd>lua AwaitOffer()<CR><C-y><Esc>'), 'nx', false)
vim.cmd('write')

vim.api.nvim_win_set_cursor(0, { 3, first.col + 2 })
vim.lsp.buf.definition()
eventually('the jump', function() return vim.api.nvim_get_current_buf() == code end)
assert(vim.api.nvim_get_current_line() == 'const maxAttempts = 3', vim.api.nvim_get_current_line())
print('all is well')
