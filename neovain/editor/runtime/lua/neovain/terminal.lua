-- The agents' own interfaces, each in a terminal split.
local api, fn = vim.api, vim.fn
local config = require("neovain.config")
local helper = require("neovain.helper")

local M = {}

---The provider that was last opened.
---@type string?
M.latest = nil

-- An agent takes an Enter that comes right after a paste for part of it.
local SUBMIT_MS = 600

---@type table<string, { buffer: integer, job: integer }>
local running = {}

---The buffers of those that failed. Their output stays until they are opened again.
---@type table<string, integer>
local failed = {}

---@return string[]
function M.names()
  return vim.tbl_keys(running)
end

---Go on typing, if the cursor is in an agent's terminal.
function M.resume()
  if running[vim.b.neovain_agent] then
    vim.cmd.startinsert()
  end
end

---@param buffer integer
local function split(buffer)
  vim.cmd(config.get("split"))
  api.nvim_win_set_buf(0, buffer)
end

---@param name string
---@return boolean is_running
function M.show(name)
  local agent = running[name]
  if agent then
    M.latest = name
    if fn.win_gotoid(fn.bufwinid(agent.buffer)) == 0 then
      split(agent.buffer)
    end
    M.resume()
  end
  return agent ~= nil
end

---@param name string
---@return boolean was_visible
function M.hide(name)
  local window = running[name] and fn.bufwinid(running[name].buffer) or -1
  if window ~= -1 and not pcall(api.nvim_win_hide, window) then
    vim.cmd.enew() -- it is the last window
  end
  return window ~= -1
end

---@param given { name: string }
function M.close(given)
  local agent = running[given.name]
  running[given.name] = nil
  if agent then
    fn.jobstop(agent.job)
    pcall(api.nvim_buf_delete, agent.buffer, { force = true })
  end
end

---@param given { name: string, command: string[], environment: table, folder: string }
function M.start(given)
  local name, agent = given.name, { buffer = api.nvim_create_buf(false, false) }
  local options = { cwd = given.folder, env = given.environment, term = true }
  function options.on_exit(_, code)
    if running[name] == agent then
      if code == 0 then
        M.close(given)
      end
      running[name], failed[name] = nil, agent.buffer
      helper.report("agents.stop", { name = name })
    end
  end
  local ok, problem = pcall(function()
    pcall(api.nvim_buf_delete, failed[name] or -1, { force = true })
    split(agent.buffer)
    agent.job = (fn.has("nvim-0.11") == 1 and fn.jobstart or fn.termopen)(given.command, options)
  end)
  if not ok then
    helper.report("agents.stop", { name = name })
    return helper.notify({ message = problem })
  end
  running[name], M.latest = agent, name
  vim.b.neovain_agent, vim.bo.bufhidden = name, "hide"
  M.resume()
end

---@param given { name: string, text: string, submit: boolean }
function M.paste(given)
  local agent = running[given.name]
  if not agent then
    return
  end
  fn.chansend(agent.job, "\27[200~" .. given.text .. "\27[201~")
  if given.submit then
    vim.defer_fn(function()
      pcall(fn.chansend, agent.job, "\r")
    end, SUBMIT_MS)
  end
end

-- Without the helper, an agent would go on unreviewed.
api.nvim_create_autocmd("User", {
  pattern = "NeovainHelperExit",
  callback = function()
    for _, name in ipairs(M.names()) do
      M.close({ name = name })
    end
  end,
})

return M
