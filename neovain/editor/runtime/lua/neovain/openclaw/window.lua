-- The chat buffer: a transcript that Python writes, then a prompt that the user writes.
local config = require("neovain.config")

local api = vim.api
local M = {}

local PROMPT = "> "
local SPLITS = {
  left = "topleft %dvsplit",
  right = "botright %dvsplit",
  bottom = "botright %dsplit",
}
local OFFLINE = "offline: :Neovain openclaw status"

local buffer = -1
local session, transcript = "", {} ---@type string, string[]
local problem = {} ---@type string[] Why the last message was not sent.
local drawn = {} ---@type string[] What was last put above the prompt.
local returned = {} ---@type string[] Unsent text on its way back to the prompt.
local sending, last_id = {}, 0 ---@type table<integer, string>, integer

---@class neovain.ChatKeys
---@field send fun(id: integer, text: string) `M.finish_send` must follow.
---@field cancel fun()

---@param a string[]
---@param b string[]
---@return integer
local function shared_start(a, b)
  local count = 0
  while a[count + 1] and a[count + 1] == b[count + 1] do
    count = count + 1
  end
  return count
end

---Counted from 0. It mends the prompt, so that what was typed over it still counts as the message.
---@return integer
local function prompt_row()
  vim.bo[buffer].modifiable = true
  local lines = api.nvim_buf_get_lines(buffer, 0, -1, true)
  local row = shared_start(drawn, lines)
  if row < #drawn then -- the transcript was edited; its own lines never begin as the prompt does
    local found = vim.fn.match(lines, "^>")
    row = found >= 0 and found or row
  end
  if not lines[row + 1] then
    api.nvim_buf_set_lines(buffer, -1, -1, true, { PROMPT })
  elseif lines[row + 1]:sub(1, 1) ~= ">" then
    api.nvim_buf_set_text(buffer, row, 0, row, 0, { PROMPT })
  end
  return row
end

---@param row integer The prompt's.
---@return string
local function typed(row)
  return vim.trim(table.concat(api.nvim_buf_get_lines(buffer, row, -1, true), "\n"):sub(2))
end

---@param row integer The prompt's.
---@param text string
local function set_typed(row, text)
  local lines = vim.split(PROMPT .. text, "\n")
  api.nvim_buf_set_lines(buffer, row, -1, true, lines)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    api.nvim_win_set_cursor(window, { row + #lines, #lines[#lines] })
  end
end

---What is typed into the transcript would be drawn over.
local function guard_transcript()
  if api.nvim_get_current_buf() == buffer then
    vim.bo.modifiable = vim.fn.line(".") > math.min(#drawn, vim.fn.line("$") - 1)
  end
end

---Only from the first line that differs, so that a reader further up keeps their place.
local function draw()
  if not api.nvim_buf_is_loaded(buffer) then
    return
  end
  local row = prompt_row()
  drawn = vim.list_extend(vim.list_slice(transcript), problem)
  local same = shared_start(api.nvim_buf_get_lines(buffer, 0, row, true), drawn)
  api.nvim_buf_set_lines(buffer, same, row, true, vim.list_slice(drawn, same + 1))
  if #returned > 0 then
    set_typed(#drawn, vim.trim(table.concat(returned, "\n") .. "\n" .. typed(#drawn)))
    returned = {}
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = session == "" and OFFLINE or session:gsub("%%", "%%%%")
  end
  guard_transcript()
end

local function go_to_prompt()
  prompt_row()
  api.nvim_win_set_cursor(0, { api.nvim_buf_line_count(buffer), 0 })
  vim.cmd("startinsert!")
end

---@param send fun(id: integer, text: string)
local function submit(send)
  local row = prompt_row()
  local text = typed(row)
  if text ~= "" then
    last_id = last_id + 1
    send(last_id, text)
    sending[last_id], problem = text, {}
    set_typed(row, "")
    draw()
  end
end

---@param keys neovain.ChatKeys
local function create(keys)
  if api.nvim_buf_is_valid(buffer) then
    api.nvim_buf_delete(buffer, { force = true }) -- :bdelete leaves its name taken
  end
  buffer, drawn = api.nvim_create_buf(false, true), {}
  api.nvim_buf_set_name(buffer, "neovain://chat")
  vim.bo[buffer].undolevels = -1 -- or every piece of a reply would be a step
  api.nvim_buf_set_lines(buffer, 0, -1, true, { PROMPT })
  vim.keymap.set({ "n", "i" }, "<CR>", function()
    submit(keys.send)
  end, { buffer = buffer, desc = "Send the message" })
  vim.keymap.set({ "n", "i" }, "<C-c>", keys.cancel, { buffer = buffer, desc = "Stop the reply" })
  vim.keymap.set("n", "gi", go_to_prompt, { buffer = buffer, desc = "Go to the prompt" })
  api.nvim_create_autocmd({ "BufEnter", "CursorMoved", "CursorMovedI" }, {
    buffer = buffer,
    callback = guard_transcript,
  })
  api.nvim_create_autocmd("BufUnload", {
    buffer = buffer,
    callback = function()
      local lines = api.nvim_buf_get_lines(buffer, #drawn, -1, false)
      table.insert(returned, (table.concat(lines, "\n"):gsub("^> ?", "")))
    end,
  })
  vim.bo[buffer].filetype = "neovain-chat"
  api.nvim_buf_call(buffer, function()
    vim.cmd([[syntax match Title /^\(you\|agent\):$/]])
    vim.cmd([[syntax match WarningMsg /^\(error\|cancelled\|not sent\):$/]])
  end)
end

---@param keys neovain.ChatKeys
function M.open(keys)
  if not api.nvim_buf_is_loaded(buffer) then
    create(keys)
  end
  if vim.fn.win_gotoid(vim.fn.bufwinid(buffer)) == 0 then
    local side = config.get("openclaw_side")
    local room = side == "bottom" and vim.o.lines or vim.o.columns
    vim.cmd(SPLITS[side]:format(math.max(1, math.floor(room * config.get("openclaw_width")))))
    api.nvim_win_set_buf(0, buffer)
    vim.cmd("setlocal wrap linebreak breakindent nonumber norelativenumber")
  end
  draw()
  go_to_prompt()
end

---@param given { session: string, lines: string[] }
function M.show(given)
  session, transcript = given.session, given.lines
  draw()
end

---A message that was not sent goes back to the prompt.
---@param given { id: integer, problem: string }
function M.finish_send(given)
  local text = sending[given.id]
  sending[given.id] = nil
  if text and given.problem ~= "" then
    table.insert(returned, text)
    problem = vim.split(("not sent:\n" .. given.problem):gsub("\n", "\n  ") .. "\n", "\n")
    draw()
  end
end

---The helper has ended, and will answer no more messages.
function M.abandon()
  for id = last_id, 1, -1 do -- each goes in front of the prompt's text
    M.finish_send({ id = id, problem = "the helper has ended" })
  end
  M.show({ session = "", lines = transcript })
end

return M
