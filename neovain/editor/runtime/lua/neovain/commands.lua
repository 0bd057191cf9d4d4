-- :Neovain and its subcommands. This is loaded when the command is first used.
local agents = require("neovain.agents")
local config = require("neovain.config")
local question = require("neovain.question")

---@class neovain.Subcommand
---@field run fun(words: string[], given: table) `given` is as for nvim_create_user_command().
---@field complete? fun(): string[]

local M = {}

local function clear_highlights()
  local namespace = vim.api.nvim_create_namespace("neovain.highlights")
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
end

---@type table<string, neovain.Subcommand>
local SUBCOMMANDS = {
  accept = question.accept,
  changes = require("neovain.changes"),
  clear = { run = clear_highlights },
  health = require("neovain.health"),
  open = agents.open,
  openclaw = require("neovain.openclaw"),
  reject = question.reject,
  review = question.review,
  send = agents.send,
  stop = agents.stop,
  tier = {
    run = function(words)
      config.set({ tier = words[1] })
      vim.notify("neovain: the tier is " .. config.get("tier"))
    end,
    complete = function()
      return config.TIERS
    end,
  },
  toggle = agents.toggle,
}

---@return string[]
local function names()
  return vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))
end

---@param given table
function M.run(given)
  local name = given.fargs[1]
  if not SUBCOMMANDS[name] then
    return vim.notify("neovain: use one of " .. table.concat(names(), ", "), vim.log.levels.WARN)
  end
  local ok, problem = pcall(SUBCOMMANDS[name].run, vim.list_slice(given.fargs, 2), given)
  if not ok then
    vim.notify(problem, vim.log.levels.WARN)
  end
end

---@param lead string The word being completed.
---@param line string Up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name = line:match("Neo%a*%s+(%S+)%s")
  local complete = names
  if name then
    complete = vim.tbl_get(SUBCOMMANDS, name, "complete")
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, complete and complete() or {})
end

return M
