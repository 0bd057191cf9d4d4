-- :Neovain changes
local api = vim.api
local diff = require("neovain.diff")
local helper = require("neovain.helper")
local keys = require("neovain.keys")

local M = {}

local LIST_ROWS = 12
---@type integer?
local listing

function M.run()
  helper.send("changes.list")
end

---Let buffers follow what an agent wrote. One with unsaved changes would ask, so it is left.
function M.reload()
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    if buffer.changed == 0 and vim.uv.fs_stat(buffer.name) then
      vim.cmd("silent! checktime " .. buffer.bufnr)
    end
  end
end

---@param given { rows: { text: string, key?: string }[] }
function M.list(given)
  local texts = vim.tbl_map(function(row)
    return (row.text:gsub("%c", "?"))
  end, given.rows)
  local function send(event)
    return function()
      local key = given.rows[vim.fn.line(".")].key
      return key and helper.send(event, { key = key })
    end
  end
  local function close()
    diff.discard({ listing })
  end
  local line = api.nvim_get_current_buf() == listing and vim.fn.line(".") or 2
  close()
  listing = diff.buffer(table.concat(texts, "\n"), "changes")
  vim.bo[listing].bufhidden = "wipe"
  vim.cmd.stopinsert()
  api.nvim_open_win(listing, true, { split = "below", win = -1 })
  vim.wo[0][0].winbar = diff.bar(keys.bind({ listing }, {
    { "show", "diff", send("changes.show") },
    { "revert", "revert", send("changes.revert") },
    { "close", "close", close },
  }))
  api.nvim_win_set_height(0, math.min(#texts, LIST_ROWS) + 1)
  vim.fn.cursor(math.min(line, #texts), 1)
end

---@param given { agent: string, summary: string, file: neovain.Sides }
function M.show(given)
  local window, file = api.nvim_get_current_win(), given.file
  local original, proposed = diff.sides(file)
  local buffers, hide = { original, proposed, diff.summary(given.summary) }, nil
  local function close()
    hide()
    diff.discard(buffers)
    vim.fn.win_gotoid(window)
  end
  hide = diff.present({
    title = ("%s: %s %s in this run"):format(given.agent, file.name, file.status),
    path = file.name,
    hints = keys.bind(buffers, { { "close", "close", close } }),
    summary_buf = buffers[3],
    original_buf = original,
    proposed_buf = proposed,
  }, close)
end

return M
