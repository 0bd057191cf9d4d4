-- Runs steps and reports facts about them. Python decides what the facts mean, and words them.
local api, fn = vim.api, vim.fn
local Buffer = dofile(vim.env.NEOVAIN_DRIVER .. "/buffer.lua")
local confine = dofile(vim.env.NEOVAIN_DRIVER .. "/confine.lua")

local M = {}
_G.Neovain = M

---@alias neovain.Fact [string, ...] a kind, then its details
---@alias neovain.Pieces string[] literal text and key notation by turns

--- A command inside an ex step that needs care.
---@class neovain.Part
---@field range string
---@field lowest integer the first line number that is valid here
---@field count integer
---@field command? string absent if only the range is to be checked
---@field keys? neovain.Pieces
---@field text? string[]
---@field stay_on_first? boolean leave the cursor on the first line of the text
---@field tolerant? boolean

---@class neovain.Settings
---@field shell boolean programs may run
---@field environment? table<string, string> for those programs
---@field watchdog boolean
---@field filter? [integer, string] see confine.install_filter

---@class neovain.Outcome
---@field error? string
---@field fault? neovain.Fact
---@field warnings table<string, neovain.Fact>
---@field options table<string, any> what the step set that concerns the file's bytes
---@field printed string[]
---@field normal table<string, { started: integer, finished: integer }>
---@field ended? { mode: string, pending: boolean }
---@field last_key? string

local buffers = {} ---@type table<integer, neovain.Buffer>
local buffer ---@type neovain.Buffer
local outcome ---@type neovain.Outcome
local parts ---@type neovain.Part[]
local ex_command ---@type string

---@param notation string
---@return string
local function termcodes(notation)
  return api.nvim_replace_termcodes(notation, true, true, true)
end

--- Only notation is translated: translating text would corrupt characters that hold byte 0x80.
---@param pieces neovain.Pieces
---@return string
local function join_keys(pieces)
  local keys = {}
  for index, piece in ipairs(pieces) do
    keys[index] = index % 2 == 0 and termcodes(piece) or piece
  end
  return table.concat(keys)
end

local function fault(...)
  outcome.fault = outcome.fault or { ... }
end

---@param kind string
local function warn(kind, ...)
  outcome.warnings[kind] = outcome.warnings[kind] or { kind, ... }
end

---@return boolean ok
local function attempt(action, ...)
  local ok, message = pcall(action, ...)
  if not ok then
    outcome.error = outcome.error or tostring(message)
  end
  return ok
end

---@param keys string
local function normal(keys)
  attempt(api.nvim_cmd, { cmd = "normal", bang = true, args = { keys } }, {})
end

---@param line integer
local function to_first_word(line)
  fn.cursor(line, #api.nvim_buf_get_lines(0, line - 1, line, true)[1]:match("^%s*") + 1)
end

local CANARY = termcodes("<F35>")
local EX_WRAPPER = termcodes("<Cmd>lua Neovain.inside_wrapper()<CR><F35><Esc>")
local SENTINEL = termcodes("<Cmd>lua Neovain.keys_ended()<CR>")
local TAG_LIKE_KEYS = {}
for _, name in ipairs({ "<Del>", "<Home>", "<End>", "<Insert>" }) do
  TAG_LIKE_KEYS[termcodes(name)] = name
end

api.nvim_command([[
  mapclear
  mapclear!
  set nomodeline nowrapscan noautoindent nosmarttab formatoptions= textwidth=0 nojoinspaces
  set nomore report=2147483647 startofline nrformats=bin,hex,unsigned undolevels=-1
  set noshelltemp nowrite maxmempattern=200000
  silent! language messages C
]])

---@param events string|string[]
---@param callback fun(event: table)
---@param pattern? string|string[]
local function on(events, callback, pattern)
  api.nvim_create_autocmd(events, {
    pattern = pattern,
    callback = function(event)
      if outcome then
        callback(event)
      end
    end,
  })
end

for kind, events in pairs({
  write = { "BufWriteCmd", "FileWriteCmd", "FileAppendCmd" },
  left_buffer = { "BufLeave", "BufUnload", "BufReadCmd" },
  recording = { "RecordingEnter" },
}) do
  on(events, function()
    fault(kind)
  end)
end
on({ "ShellCmdPost", "ShellFilterPost" }, function()
  if vim.v.shell_error ~= 0 then
    fault("shell", vim.v.shell_error)
  end
end)
on("TextYankPost", function()
  outcome.yanked = true
end)
on("OptionSet", function(event)
  outcome.options[event.match] = vim.v.option_new
end, { "fileformat", "endofline", "fixendofline", "bomb", "fileencoding" })
on("ModeChanged", function()
  if vim.b.typed_tabs then
    api.nvim_command("noautocmd let &l:expandtab = mode() !~# '[iR]'")
  end
end, { "*:[iR]*", "[iR]*:*" })

vim.on_key(function(key)
  if outcome then
    outcome.last_key = key
    outcome.saw_canary = outcome.saw_canary or key == CANARY
    if TAG_LIKE_KEYS[key] and api.nvim_get_mode().mode:find("^[iRc]") then
      fault("tag", TAG_LIKE_KEYS[key])
    end
  end
end)

---@param action fun()
---@return neovain.Outcome
local function run_step(action)
  local dict = vim.empty_dict
  outcome = { warnings = dict(), options = dict(), normal = dict(), printed = {} }
  local tick, cursor, mode = vim.b.changedtick, fn.getpos("."), fn.mode()
  local was_emptied = buffer.emptied
  buffer.emptied = buffer:is_empty()
  api.nvim_command("let &l:undolevels = &l:undolevels | set nofoldenable")
  api.nvim_command("redir => g:neovain_output")
  action()
  api.nvim_command("redir END")
  if not buffer:is_current() then
    fault("left_buffer")
  elseif vim.v.shell_error ~= 0 then
    fault("shell", vim.v.shell_error)
  elseif buffer.emptied and not outcome.added_text and fn.line("$") > 1 then
    if fn.getline(1) == "" or fn.getline("$") == "" then
      warn("phantom_line")
    end
  end
  buffer.emptied = buffer.emptied or was_emptied
  outcome.messages = vim.g.neovain_output or ""
  outcome.changed = vim.b.changedtick ~= tick
  outcome.moved = fn.mode() ~= mode or not vim.deep_equal(fn.getpos("."), cursor)
  outcome.cursor = fn.line(".")
  outcome.last_key = outcome.last_key and fn.keytrans(outcome.last_key)
  local finished = outcome
  outcome = nil -- between steps, the autocommands have nothing to report
  return finished
end

---@param settings neovain.Settings
---@return boolean confined by the kernel
function M.confine(settings)
  if not settings.shell then
    vim.o.shell = "/no shell for steps"
  end
  for name, value in pairs(settings.environment or {}) do
    vim.env[name] = value
  end
  if settings.watchdog then
    confine.follow_parent()
  end
  return settings.filter ~= nil and confine.install_filter(unpack(settings.filter))
end

--- Make an empty buffer current, for Python to load lines into.
function M.add_buffer()
  api.nvim_set_current_buf(api.nvim_create_buf(false, false))
end

--- Begin on the lines that have been loaded.
---@param mixed boolean they have mixed endings
---@return integer handle
function M.follow_buffer(mixed)
  -- Deleting the placeholder line also keeps the load out of reach of `U`, `g;` and `'.`.
  api.nvim_command("silent $delete _ | delmarks! | clearjumps")
  api.nvim_command("setlocal undolevels=10000 | call cursor(1, 1)")
  buffer = Buffer.follow(mixed)
  buffers[buffer.handle] = buffer
  return buffer.handle
end

---@param handle integer
function M.select_buffer(handle)
  api.nvim_set_current_buf(handle)
  buffer = buffers[handle]
end

--- Repeat the edits that verbs made, so that marks follow them and `u` takes them back.
---@param verbs [integer, integer, string[]][][]
---@param line integer for the cursor
function M.catch_up(verbs, line)
  for _, edits in ipairs(verbs) do
    api.nvim_command("let &l:undolevels = &l:undolevels")
    for _, edit in ipairs(edits) do
      api.nvim_buf_set_lines(0, edit[1], buffer:is_empty() and 1 or edit[2], true, edit[3])
    end
  end
  buffer:take_changes()
  to_first_word(line)
end

---@param width integer columns in a level of indent; 0 for a tab
---@param keep_tabs boolean a typed tab stays one, though shifts use spaces
function M.indent(width, keep_tabs)
  vim.bo.expandtab, vim.bo.shiftwidth = width > 0, 0
  vim.bo.tabstop = width > 0 and width or 8
  vim.b.typed_tabs = keep_tabs
end

--- Try a pattern on each line by itself.
---@param pattern string
---@param limit integer stop at this many matches
---@param rows integer[]|vim.NIL the only ones that can match, from 0
---@return integer[] lines
function M.matching_lines(pattern, limit, rows)
  local regex, found, is_narrowed = vim.regex(pattern), {}, type(rows) == "table"
  for index = 1, is_narrowed and #rows or fn.line("$") do
    local row = is_narrowed and rows[index] or index - 1
    if regex:match_line(0, row) then
      found[#found + 1] = row + 1
      if #found == limit then
        break
      end
    end
  end
  return found
end

--- For lines that are in no buffer.
---@param pattern string
---@param lines string[]
---@return boolean
function M.matches_any(pattern, lines)
  local regex = vim.regex(pattern)
  for _, line in ipairs(lines) do
    if regex:match_str(line) then
      return true
    end
  end
  return false
end

---@param pattern string
---@param line integer one that matches
function M.go_to_match(pattern, line)
  fn.cursor(line, vim.regex(pattern):match_line(0, line - 1) + 1)
  fn.setreg("/", pattern)
end

--- A command that fails drops the keys after it, and so the sentinel.
---@param pieces neovain.Pieces
---@return neovain.Outcome
function M.keys(pieces)
  return run_step(function()
    normal(join_keys(pieces) .. SENTINEL)
  end)
end

function M.keys_ended()
  outcome.ended = { mode = fn.mode(1), pending = vim.v.count > 0 or vim.v.register ~= '"' }
end

--- Neovim stops at the edge of the file without a word. Python puts these two before such keys.
---@param offset integer lines from the cursor
function M.reach(offset)
  local line = fn.line(".") + offset
  if line < 1 or line > fn.line("$") then
    warn("count")
  end
end

---@param range string
---@param lowest integer
---@param count? integer
---@param tolerant? boolean Neovim may skip the command if it lies past the end
function M.check_range(range, lowest, count, tolerant)
  -- Where it cannot be parsed, the command itself gives the better error.
  local ok, parsed = pcall(api.nvim_parse_cmd, range .. "print", {})
  local lines = ok and parsed.range or {}
  local first, last = lines[1] or fn.line("."), lines[#lines] or fn.line(".")
  if first > last then
    fault("backwards", first, last)
  elseif first < lowest or (last > fn.line("$") and not tolerant) then
    fault("outside", first < lowest and first or last, fn.line("$"))
  elseif last + (count or 0) - 1 > fn.line("$") and not tolerant then
    warn("count")
  end
end

---@param command string
---@param step_parts neovain.Part[]
---@return neovain.Outcome
function M.ex(command, step_parts)
  ex_command, parts = command, step_parts
  return run_step(function()
    if fn.mode() ~= "n" then
      return fault("mode", fn.mode())
    end
    normal(EX_WRAPPER)
  end)
end

--- Inside :normal a prompt cannot wait. It reads the canary key instead, and then the <Esc>.
function M.inside_wrapper()
  if attempt(api.nvim_command, ex_command) and outcome.saw_canary then
    fault("prompt")
  end
  local last_key = outcome.last_key
  fn.getchar(0)
  fn.getchar(0)
  outcome.last_key = last_key
end

--- The command adds one stand-in line, so that no text is ever read as a command.
---@param part neovain.Part
local function add_text(part)
  api.nvim_command(part.command .. "\n-\n.")
  local first = fn.line(".")
  local last = first + #part.text - 1
  api.nvim_buf_set_lines(0, first - 1, first, true, part.text)
  fn.setpos("'[", { 0, first, 1, 0 })
  fn.setpos("']", { 0, last, 1, 0 })
  to_first_word(part.stay_on_first and first or last)
  outcome.added_text = true
end

--- Python puts a call to this before, or in place of, each command that needs care.
---@param index integer
function M.part(index)
  local part = parts[index]
  M.check_range(part.range, part.lowest, part.count, part.tolerant)
  if outcome.fault or outcome.error then
    error("stop the step")
  end
  local run = part.tolerant and pcall or attempt
  if part.text then
    run(add_text, part)
  elseif part.keys then
    part.joined = part.joined or join_keys(part.keys)
    run(api.nvim_command, part.command .. part.joined)
  elseif part.command then
    run(api.nvim_command, part.command)
  end
end

---@param label string names one :normal in the step
function M.normal_started(label)
  outcome.normal[label] = outcome.normal[label] or { started = 0, finished = 0 }
  outcome.normal[label].started = outcome.normal[label].started + 1
end

--- An insert may be left open here: `:normal A;` is an idiom.
---@param label string
function M.normal_ended(label)
  outcome.normal[label].finished = outcome.normal[label].finished + 1
  M.keys_ended()
  if outcome.ended.pending or outcome.ended.mode:find("^no") or outcome.ended.mode:find("^[cr]") then
    fault("unfinished")
  end
end

-- Neovim's own :print turns tabs into spaces.
api.nvim_create_user_command("NeovainPrint", function(command)
  for offset, line in ipairs(api.nvim_buf_get_lines(0, command.line1 - 1, command.line2, true)) do
    local number = command.bang and command.line1 + offset - 1 .. ":" or ""
    outcome.printed[#outcome.printed + 1] = number .. line
  end
  fn.cursor(command.line2, 1)
end, { range = true, bang = true })

---@param handle integer
function M.take_changes(handle)
  return buffers[handle]:take_changes()
end
