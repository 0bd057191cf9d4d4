-- The Python helper, started on first use. Nothing here waits for it; review/plugin.py is its end.
local config = require("neovain.config")

local M = {}

---The end of what it has printed, for :checkhealth.
M.log = ""

local LOG_BYTES, NOTIFY_MS = 4000, 100
---@type integer?
local job

---@param ... string
---@return string[]
function M.command(...)
  return vim.list_extend(vim.deepcopy(config.get("command")), { "helper", ... })
end

---In a terminal, "-- TERMINAL --" is drawn over any message at once.
local function hide_mode()
  if vim.o.showmode and vim.fn.mode() == "t" then
    vim.o.showmode = false
    vim.api.nvim_create_autocmd("TermLeave", { once = true, command = "set showmode" })
  end
end

---A moment later, when the cursor is back from a review that has just closed.
---@param given { message: string }
function M.notify(given)
  vim.defer_fn(function()
    hide_mode()
    vim.notify("neovain: " .. given.message, vim.log.levels.WARN)
  end, NOTIFY_MS)
end

local function on_exit()
  job = nil
  if vim.v.exiting == vim.NIL then
    vim.api.nvim_exec_autocmds("User", { pattern = "NeovainHelperExit", modeline = false })
    vim.system(M.command("--recover"))
    M.notify({ message = "the helper has ended; see :Neovain health" })
  end
end

---@return integer
local function start()
  local command = M.command()
  if vim.fn.executable(command[1]) == 0 then
    error(("neovain: `%s` is not on PATH"):format(command[1]), 0)
  end
  require("neovain.question") -- it must follow typing before the first question comes
  return vim.fn.jobstart(command, {
    rpc = true,
    on_exit = on_exit,
    on_stderr = function(_, lines)
      M.log = (M.log .. table.concat(lines, "\n")):sub(-LOG_BYTES)
    end,
  })
end

---For what the helper need only hear of if it is running.
---@param event string A service of review/helper.py and its event, such as "agents.open".
---@param given? table
function M.report(event, given)
  if job then
    pcall(vim.rpcnotify, job, event, given or {}) -- it may have died a moment ago
  end
end

---@param event string
---@param given? table
function M.send(event, given)
  job = job or start()
  M.report(event, given)
end

return M
