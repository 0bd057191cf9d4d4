-- The buffers of a diff, and the default way to lay them out.
local api = vim.api

local M = {}

---One file, as review/files.py sends it.
---@class neovain.Sides
---@field name string
---@field status "changed"|"created"|"removed"
---@field original string
---@field proposed string

---@class neovain.View
---@field title string
---@field path string From the run's folder.
---@field hints string The keys, which are already bound in all three buffers.
---@field summary_buf integer
---@field original_buf integer
---@field proposed_buf integer

---Shows a view, and gives a function that takes it away.
---@alias neovain.Presenter fun(view: neovain.View): fun()

local SUMMARY_ROWS = 10
local namespace = api.nvim_create_namespace("neovain.diff")

---@param text string
---@param label string
---@param filetype? string
---@return integer
function M.buffer(text, label, filetype)
  local buffer = api.nvim_create_buf(false, true)
  local options = vim.bo[buffer]
  api.nvim_buf_set_name(buffer, ("neovain://%d/%s"):format(buffer, label))
  local function fill()
    local was_modifiable = options.modifiable
    options.undolevels, options.modifiable = -1, true -- or `u` would empty it
    api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n", { plain = true }))
    options.undolevels, options.modifiable = vim.go.undolevels, was_modifiable
    options.filetype = filetype or options.filetype
  end
  options.modifiable = false
  fill()
  -- With no file to read, :edit would leave it empty, and an empty proposal can be accepted.
  api.nvim_create_autocmd("BufReadCmd", { buffer = buffer, callback = fill })
  return buffer
end

---@param text string
---@return integer
function M.summary(text)
  local buffer = M.buffer(text, "summary")
  for row, line in ipairs(api.nvim_buf_get_lines(buffer, 0, -1, true)) do
    if line:match("^%s*WARNING") then
      api.nvim_buf_set_extmark(buffer, namespace, row - 1, 0, { line_hl_group = "WarningMsg" })
    end
  end
  return buffer
end

---@param file neovain.Sides
---@return integer original
---@return integer proposed
function M.sides(file)
  local original = M.buffer(file.original, "before/" .. file.name)
  local filetype = vim.filetype.match({ filename = file.name, buf = original })
  vim.bo[original].filetype = filetype or ""
  return original, M.buffer(file.proposed, "after/" .. file.name, filetype)
end

---@param buffers integer[]
function M.discard(buffers)
  for _, buffer in ipairs(buffers) do
    pcall(api.nvim_buf_delete, buffer, { force = true })
  end
end

---@param text string
---@return string
function M.bar(text)
  return " " .. text:gsub("%%", "%%%%"):gsub("%c", " ")
end

---@return string
function M.waiting()
  local count = require("neovain.question").waiting
  return count > 0 and ("%d more waiting "):format(count) or ""
end

---Hints that do not fit on the right begin on the left, in place of the path that the title has.
---@param view neovain.View
---@param width integer Of the right side.
---@return string left
---@return string right
local function labels(view, width)
  if vim.fn.strdisplaywidth(view.hints) < width then
    return view.path, view.hints
  end
  local hints = vim.split(view.hints, "  ")
  local half = math.ceil(#hints / 2)
  return table.concat(hints, "  ", 1, half), table.concat(hints, "  ", half + 1)
end

---@type neovain.Presenter
local function side_by_side(view)
  -- A tab line that comes and goes resizes the agent's terminal, which garbles its screen.
  local hides_tabs = vim.o.showtabline == 1 and #api.nvim_list_tabpages() == 1
  if hides_tabs then
    vim.o.showtabline = 0
  end
  vim.cmd("tab sbuffer " .. view.proposed_buf)
  vim.cmd.clearjumps() -- or CTRL-O would leave the proposal, which rejects it
  local tab, right = api.nvim_get_current_tabpage(), api.nvim_get_current_win()
  local left = api.nvim_open_win(view.original_buf, false, { split = "left" })
  local top = api.nvim_open_win(view.summary_buf, false, { split = "above", win = -1 })
  vim.wo[top][0].winbar = M.bar(view.title) .. "%=%{v:lua.require'neovain.diff'.waiting()}"
  vim.wo[top][0].number, vim.wo[top][0].wrap = false, true
  vim.wo[top].winfixheight = true
  api.nvim_win_set_height(top, math.min(api.nvim_win_text_height(top, {}).all, SUMMARY_ROWS) + 1)
  local left_label, right_label = labels(view, api.nvim_win_get_width(right))
  for window, label in pairs({ [left] = left_label, [right] = right_label }) do
    vim.wo[window][0].winbar = M.bar(label) .. "%<" -- if it must be cut, not the accept key
    vim.wo[window][0].number = true
    vim.fn.win_execute(window, "diffthis")
  end
  if vim.fn.diff_hlID(1, 1) == 0 then
    vim.cmd("silent! normal! ]c")
  end
  return function()
    if api.nvim_tabpage_is_valid(tab) then
      pcall(vim.cmd, "tabclose! " .. api.nvim_tabpage_get_number(tab))
    end
    if hides_tabs then
      vim.o.showtabline = 1
    end
  end
end

---Call `closed` when `buffer` has left its last window, until the function that this gives.
---@param buffer integer
---@param closed fun()
---@return fun()
function M.on_close(buffer, closed)
  local is_watching = true
  api.nvim_create_autocmd({ "BufWinLeave", "BufUnload" }, {
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      if is_watching and #vim.fn.win_findbuf(buffer) == 0 then
        closed()
      end
    end),
  })
  return function()
    is_watching = false
  end
end

---Show a view until the function that this gives is called.
---@param view neovain.View
---@param closed fun() Called if the user closes the proposed side first.
---@return fun()
function M.present(view, closed)
  local teardown = (require("neovain.config").get("presenter") or side_by_side)(view)
  local unwatch = M.on_close(view.proposed_buf, closed)
  return function()
    unwatch()
    if teardown then
      teardown()
    end
  end
end

return M
