---@alias neovain.Tier "safe"|"privileged"

---@class neovain.Options
---@field tier? neovain.Tier What agents may do in this editor.
---@field workspace_root? string Agents see and change no buffer outside this folder.
---@field command? string[] How to run `neovain`.
---@field provider? string The one that `:Neovain open` starts.
---@field split? string The ex command that makes an agent's window.
---@field keymaps? table<string, string|false> By action; those left out keep their defaults.
---@field presenter? neovain.Presenter Lays out a diff.
---@field chooser? neovain.Chooser Asks about a command.
---@field openclaw? boolean Connect to OpenClaw's gateway now, and set its keys.
---@field openclaw_gateway? string
---@field openclaw_token? string
---@field openclaw_session? string
---@field openclaw_review? boolean Whether the node's edits wait for review.
---@field openclaw_keys? boolean
---@field openclaw_attach? "buffer"|"selection"|"none"
---@field openclaw_side? "right"|"left"|"bottom"
---@field openclaw_width? number The chat's share of the screen.

---@class neovain.Option
---@field default? any
---@field expected string For the message, when a value is refused.
---@field parse fun(value: any): any Gives nil to refuse the value.

local M = {}

M.TIERS = { "safe", "privileged" }

---@param value any
---@return string?
local function folder(value)
  local path = type(value) == "string" and vim.uv.fs_realpath(vim.fs.normalize(value))
  return path and vim.fn.isdirectory(path) == 1 and path or nil
end

---@param kind type
---@param expected string
---@param default? any
---@return neovain.Option
local function of_type(kind, expected, default)
  local function parse(value)
    if type(value) == kind then
      return value
    end
  end
  return { default = default, expected = expected, parse = parse }
end

---@param words string[] The default first.
---@return neovain.Option
local function one_of(words)
  local function parse(value)
    return vim.tbl_contains(words, value) and value or nil
  end
  return { default = words[1], expected = table.concat(words, " or "), parse = parse }
end

---@param value any
---@return number?
local function share(value)
  return type(value) == "number" and value > 0 and value < 1 and value or nil
end

local KEYMAPS = {
  accept = "a",
  reject = "r",
  comment = "c",
  review = "R",
  next_file = "]f",
  previous_file = "[f",
  allow_once = "a",
  allow_always = "A",
  deny_once = "d",
  deny_always = "D",
  show = "<CR>",
  revert = "X",
  close = "q",
}

---@param value any
---@return table<string, string|false>?
local function keymaps(value)
  if type(value) ~= "table" then
    return nil
  end
  for action, key in pairs(value) do
    if not KEYMAPS[action] or (key ~= false and type(key) ~= "string") then
      return nil
    end
  end
  return vim.tbl_extend("force", KEYMAPS, value)
end

---@type table<string, neovain.Option>
local OPTIONS = {
  command = of_type("table", "a list", { "neovain" }),
  provider = of_type("string", "a name", "claude"),
  split = of_type("string", "an ex command", "botright vsplit"),
  keymaps = { default = KEYMAPS, expected = "keys by known action", parse = keymaps },
  presenter = of_type("function", "a function"),
  chooser = of_type("function", "a function"),
  tier = one_of(M.TIERS),
  workspace_root = { expected = "a folder", parse = folder },
  openclaw = of_type("boolean", "true or false", false),
  openclaw_gateway = of_type("string", "an address"),
  openclaw_token = of_type("string", "a string"),
  openclaw_session = of_type("string", "a session's key"),
  openclaw_review = of_type("boolean", "true or false", false),
  openclaw_keys = of_type("boolean", "true or false", true),
  openclaw_attach = one_of({ "buffer", "selection", "none" }),
  openclaw_side = one_of({ "right", "left", "bottom" }),
  openclaw_width = { default = 0.4, expected = "between 0 and 1", parse = share },
}

-- Not in options or variables, which a modeline, session or ShaDa file could set.
---@type table<string, any>
local values = {}

---@param name string
---@return any
function M.get(name)
  if values[name] == nil then
    return OPTIONS[name].default
  end
  return values[name]
end

---Takes all of them, or raises an error and takes none.
---@param options neovain.Options
function M.set(options)
  local parsed = {}
  for name, value in pairs(options) do
    local option = OPTIONS[name] or error(("neovain: no such option: %s"):format(name), 0)
    parsed[name] = option.parse(value)
    if parsed[name] == nil then
      error(("neovain: %s must be %s, not %s"):format(name, option.expected, vim.inspect(value)), 0)
    end
  end
  values = vim.tbl_extend("force", values, parsed)
  vim.api.nvim_exec_autocmds("User", { pattern = "NeovainConfig", modeline = false })
end

return M
