-- :Neovain openclaw. The helper's openclaw/service.py does the work.
local config = require("neovain.config")
local helper = require("neovain.helper")
local window = require("neovain.openclaw.window")

local M = {}

local STATUS_MS = 15000

local is_on = false
local awaited ---@type string[]? Takes the status while `M.status` waits for it.

local function connect()
  helper.send("openclaw.connect", {
    folder = config.get("workspace_root") or vim.fn.getcwd(-1, -1),
    gateway = config.get("openclaw_gateway"),
    token = config.get("openclaw_token"),
    session = config.get("openclaw_session"),
    review = config.get("openclaw_review"),
  })
  is_on = true
end

local function disconnect()
  helper.report("openclaw.disconnect")
  is_on = false
end

local function require_connection()
  if not is_on then
    connect()
  end
end

---@type neovain.ChatKeys
local CHAT_KEYS = {
  send = function(id, text)
    require_connection()
    helper.send("openclaw.send", { id = id, text = text, attach = config.get("openclaw_attach") })
  end,
  cancel = function()
    helper.report("openclaw.cancel")
  end,
}

---@type table<string, fun(word?: string)>
local ACTIONS = {
  connect = connect,
  disconnect = disconnect,
  chat = function()
    require_connection()
    window.open(CHAT_KEYS)
  end,
  pause = function()
    (is_on and disconnect or connect)()
    vim.notify("neovain: OpenClaw is " .. (is_on and "resumed" or "paused"))
  end,
  session = function(key)
    require_connection()
    helper.send(key and "openclaw.switch" or "openclaw.sessions", { session = key })
  end,
  status = function()
    helper.send("openclaw.status")
  end,
}

local function toggle_tier()
  vim.cmd.Neovain("tier", config.get("tier") == "safe" and "privileged" or "safe")
end

---@return string[]
function M.complete()
  return vim.fn.sort(vim.tbl_keys(ACTIONS))
end

---@param words string[]
function M.run(words)
  local action = ACTIONS[words[1] or "chat"]
  if not action then
    error("neovain: use one of " .. table.concat(M.complete(), ", "), 0)
  end
  action(words[2])
end

---For `setup({ openclaw = true })`.
function M.start()
  if config.get("openclaw_keys") then
    vim.keymap.set("n", "<Space>oc", ACTIONS.chat, { desc = "OpenClaw: chat" })
    vim.keymap.set("x", "<Space>oc", "<Esc><Space>oc", { desc = "OpenClaw: chat", remap = true })
    vim.keymap.set("n", "<Space>os", ACTIONS.status, { desc = "OpenClaw: status" })
    vim.keymap.set("n", "<Space>ot", toggle_tier, { desc = "OpenClaw: switch the tier" })
    vim.keymap.set("n", "<Space>op", ACTIONS.pause, { desc = "OpenClaw: pause or resume" })
  end
  local ok, problem = pcall(require_connection)
  if not ok then -- the rest of the user's config must still run
    vim.notify(problem, vim.log.levels.WARN)
  end
end

---For :checkhealth, which must not start a connection. Gives nil if there is none.
---@return string[]?
function M.status()
  if not is_on then
    return nil
  end
  awaited = {}
  ACTIONS.status()
  vim.wait(STATUS_MS, function()
    return #awaited > 0
  end, 10)
  local lines = #awaited > 0 and awaited or { "status: the helper gave none" }
  awaited = nil
  return lines
end

---@param given { lines: string[] }
function M.report(given)
  if awaited then
    awaited = given.lines
  else
    vim.notify(table.concat(given.lines, "\n") .. "\ntier: " .. config.get("tier"))
  end
end

---@param given { keys: string[] }
function M.choose(given)
  vim.schedule(function()
    vim.ui.select(given.keys, { prompt = "OpenClaw session" }, function(key)
      return key and ACTIONS.session(key)
    end)
  end)
end

M.show, M.finish_send = window.show, window.finish_send

vim.api.nvim_create_autocmd("User", {
  pattern = "NeovainHelperExit",
  callback = function()
    is_on = false
    window.abandon()
  end,
})

return M
