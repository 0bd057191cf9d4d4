-- :Neovain open, toggle, stop and send
local config = require("neovain.config")
local helper = require("neovain.helper")
local terminal = require("neovain.terminal")

---@type table<string, neovain.Subcommand>
local M = {}

---The package's own, by file name: asking Python would hold up the command line.
---@return string[]
local function providers()
  local names = {}
  local package = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h:h")
  for file in vim.fs.dir(package .. "/review/providers") do
    local name = file:match("^%a[%w_]*")
    if name and name ~= "fake" then
      table.insert(names, name)
    end
  end
  return names
end

---@param words string[]
---@return string
local function named(words)
  return words[1] or terminal.latest or config.get("provider")
end

---@param words string[]
---@param given { args: string }
local function open(words, given)
  local name = named(words)
  if not terminal.show(name) then
    local folder = config.get("workspace_root") or vim.fn.getcwd()
    local arguments = given.args:match("^%S+%s+%S+(.*)") or "" -- as typed, with their quotes
    helper.send("agents.open", { name = name, arguments = arguments, folder = folder })
    require("neovain.watch").start()
  end
end

M.open = { run = open, complete = providers }

M.toggle = {
  run = function(words, given)
    if not terminal.hide(named(words)) then
      open(words, given)
    end
  end,
  complete = providers,
}

M.stop = {
  run = function(words)
    helper.report("agents.stop", { name = words[1] }) -- also of one that is still starting
    local names = vim.tbl_filter(function(name)
      return name == (words[1] or name)
    end, terminal.names())
    if #names == 0 then
      error("neovain: " .. (words[1] and words[1] .. " is not" or "no agent is") .. " running", 0)
    end
    for _, name in ipairs(names) do
      terminal.close({ name = name }) -- now, or an `open` that follows would go to it
    end
  end,
  complete = terminal.names,
}

M.send = {
  run = function(_, given)
    local path = vim.api.nvim_buf_get_name(0)
    if vim.bo.buftype ~= "" or path == "" then
      error("neovain: this buffer is not a file", 0)
    elseif #terminal.names() == 0 then
      error("neovain: no agent is running; start one with :Neovain open", 0)
    end
    local lines = given.range > 0 and { given.line1, given.line2 } or {}
    if vim.fn.mode():match("[vV\22]") then -- from a <Cmd> mapping, which gives no range
      lines = { vim.fn.line("v"), vim.fn.line(".") }
      table.sort(lines)
    end
    helper.send("agents.send", { path = path, lines = lines })
  end,
}

return M
