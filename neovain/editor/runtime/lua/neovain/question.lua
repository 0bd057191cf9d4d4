-- The one question that is put to the user; review/prompts.py holds the queue.
-- Also :Neovain accept, reject and review.
local api = vim.api
local helper = require("neovain.helper")

local M = {}

---What a module such as neovain.review gives from `ask(question, answer)`.
---@class neovain.Asked
---@field close fun()
---@field choose table<string, fun()> By subcommand.

---How many more are in the queue.
M.waiting = 0

local PAUSE_MS = 1000

---@type { id: integer, asked?: neovain.Asked, window?: integer }?
local current
local typing_until = 0

-- A question that opened in mid-word would take the next letter for its answer.
vim.on_key(function(key)
  local mode = api.nvim_get_mode().mode
  local is_typing = mode:match("^[iR]") or (mode:match("^[tc]") and key ~= "\r")
  typing_until = is_typing and vim.uv.now() + PAUSE_MS or 0
end)

local function dismiss()
  local ended = current
  current = nil
  if ended and ended.asked then
    vim.cmd.stopinsert()
    ended.asked.close()
    vim.fn.win_gotoid(ended.window)
    vim.schedule(require("neovain.terminal").resume)
  end
end

---@param given { id: integer, kind: string }
local function ask(given)
  local mine = current
  if not mine or mine.id ~= given.id then
    return
  elseif vim.uv.now() < typing_until or vim.fn.getcmdwintype() ~= "" then
    return vim.defer_fn(function()
      ask(given)
    end, 50)
  end
  local function answer(fields)
    if current == mine then
      helper.report("prompts.answer", vim.tbl_extend("error", fields, { id = given.id }))
      dismiss()
    end
  end
  mine.window = api.nvim_get_current_win()
  vim.cmd.stopinsert()
  local ok, asked = pcall(require("neovain." .. given.kind).ask, given, answer)
  if not ok then
    answer({ choice = "closed" })
    helper.notify({ message = tostring(asked) })
  elseif current == mine then
    mine.asked = asked
  else
    asked.close() -- a chooser answered at once
  end
end

---@param given { id: integer, kind: string }
function M.show(given)
  dismiss()
  current = { id = given.id }
  ask(given)
end

---@param given { id: integer }
function M.withdraw(given)
  if current and current.id == given.id then
    dismiss()
  end
end

---@param given { waiting: integer }
function M.count(given)
  M.waiting = given.waiting
  vim.cmd("redrawstatus!")
end

for _, name in ipairs({ "accept", "reject", "review" }) do
  M[name] = {
    run = function()
      local choose = current and current.asked and current.asked.choose[name]
      if not choose then
        error("neovain: there is nothing to " .. name, 0)
      end
      choose()
    end,
  }
end

api.nvim_create_autocmd("User", { pattern = "NeovainHelperExit", callback = dismiss })

return M
