-- Put edits into buffers. buffer_writer.py and open_buffers.py call this.
local api, fn = vim.api, vim.fn
local M = {}

---@class neovain.Change
---@field buffer integer
---@field changedtick integer
---@field hunks [integer, integer, string[]][] Start, stop and new lines; the last hunk first.
---@field mirrors_disk boolean The file gets the same change, so no tier is needed.

local RESTORE_AUTOREAD = { [true] = "setlocal autoread", [false] = "setlocal noautoread" }

local function end_undo_step()
  vim.cmd("noautocmd let &g:undolevels = &g:undolevels")
end

---Lines that are altered in place keep their marks and folds only through setline().
---@param start integer
---@param stop integer
---@param lines string[]
local function replace(start, stop, lines)
  local paired, altered = math.min(stop - start, #lines), {}
  if stop - start ~= #lines then
    api.nvim_buf_set_lines(0, start + paired, stop, true, vim.list_slice(lines, paired + 1))
  end
  for index = 1, paired do
    altered[index] = lines[index]:gsub("%z", "\n") -- as Vimscript spells a NUL
  end
  if paired > 0 then
    fn.setline(start + 1, altered)
  end
end

---@param change neovain.Change
local function put(change)
  local readonly = vim.bo.readonly
  vim.bo.readonly = false -- or W10 would stall the editor for a second
  vim.bo.modified = true -- so that undoing this is known to differ from the new file
  end_undo_step()
  for _, hunk in ipairs(change.hunks) do
    replace(unpack(hunk))
  end
  end_undo_step()
  vim.bo.readonly = readonly
end

---All of them or none. Gives each buffer's new changedtick.
---@param given { changes: neovain.Change[] }
function M.apply(given, settings)
  -- A command that is asking something holds line numbers, which it will write to afterwards.
  if api.nvim_get_mode().mode:find("^r") or fn.getcmdtype():find("[-@]") then
    error({ code = "editor_busy", message = "the editor is waiting for an answer at a prompt" })
  end
  for _, change in ipairs(given.changes) do
    if not change.mirrors_disk then
      settings.require_privilege()
    end
    local buffer = change.buffer
    local tick = api.nvim_buf_is_loaded(buffer) and api.nvim_buf_get_changedtick(buffer)
    if tick ~= change.changedtick then
      error({ code = "conflict", message = "the buffer changed during the edit" })
    elseif #change.hunks > 0 and not vim.bo[buffer].modifiable then
      error({ code = "read_only", message = "the buffer is not modifiable" })
    end
  end
  return vim.tbl_map(function(change)
    if #change.hunks > 0 then
      api.nvim_buf_call(change.buffer, function()
        put(change)
      end)
    end
    return api.nvim_buf_get_changedtick(change.buffer)
  end, given.changes)
end

---Only by reading a file does Neovim accept its new time stamp. The text is the same by now, so
---marks stay; the undo tree is carried across, or the reading would be a second step in it.
---@param is_new boolean
local function reread(is_new)
  local undo, view, reload = fn.tempname(), fn.winsaveview(), vim.o.undoreload
  local autoread = api.nvim_get_option_value("autoread", { scope = "local" })
  vim.cmd("silent! wundo " .. fn.fnameescape(undo))
  vim.o.undoreload = -1
  vim.cmd("noautocmd setlocal autoread")
  -- :checktime would ask about a file that has appeared.
  vim.cmd(is_new and "silent! edit!" or "silent! checktime " .. api.nvim_get_current_buf())
  vim.cmd("noautocmd " .. (RESTORE_AUTOREAD[autoread] or "set autoread<"))
  vim.o.undoreload = reload
  vim.cmd("silent! rundo " .. fn.fnameescape(undo))
  os.remove(undo)
  fn.winrestview(view)
end

---These buffers match their files, unless the user has typed since.
---@param given { buffers: { buffer: integer, changedtick: integer, is_new: boolean }[] }
function M.mark_saved(given)
  for _, each in ipairs(given.buffers) do
    if api.nvim_buf_get_changedtick(each.buffer) == each.changedtick then
      vim.bo[each.buffer].modified = false
      api.nvim_buf_call(each.buffer, function()
        reread(each.is_new)
      end)
    end
  end
end

---Or saving a clean buffer later would bring its old name back.
---@param given { buffer: integer, path: string }
function M.follow_rename(given)
  if not vim.bo[given.buffer].modified then
    api.nvim_buf_set_name(given.buffer, given.path)
    api.nvim_buf_call(given.buffer, function()
      vim.cmd("silent! edit!")
    end)
  end
end

return M
