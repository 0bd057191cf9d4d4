-- The text being edited, and which of its lines have changed since Python last asked.
local api = vim.api

---@class neovain.Buffer
---@field handle integer
---@field count integer lines, as the change events add up
---@field head integer leading lines that are untouched
---@field tail integer trailing lines that are untouched
---@field splices? integer[][] every change, where line endings need them
---@field emptied boolean it held no lines at some point
---@field lost boolean it was unloaded or reloaded
local Buffer = {}
Buffer.__index = Buffer

--- Start following the current buffer.
---@param log_splices boolean
---@return neovain.Buffer
function Buffer.follow(log_splices)
  local self = setmetatable({ handle = api.nvim_get_current_buf(), lost = false }, Buffer)
  self:reset(log_splices)
  local function lose()
    self.lost = true
  end
  api.nvim_buf_attach(self.handle, false, {
    on_lines = function(_, _, _, start, stop, new_stop)
      self.count = self.count + new_stop - stop
      self.head = math.min(self.head, start)
      self.tail = math.min(self.tail, self.count - new_stop)
      self.emptied = self.emptied or self.count <= 0
      if self.splices then
        self.splices[#self.splices + 1] = { start, stop, start, new_stop }
      end
    end,
    on_detach = lose,
    on_reload = lose,
  })
  return self
end

---@param log_splices boolean
function Buffer:reset(log_splices)
  self.count = api.nvim_buf_line_count(self.handle)
  self.head, self.tail = self.count, self.count
  self.splices = log_splices and {} or nil
  self.emptied = self:is_empty()
end

--- No lines and one blank line look the same, except to wordcount().
---@return boolean
function Buffer:is_empty()
  return api.nvim_buf_line_count(self.handle) == 1
    and api.nvim_buf_call(self.handle, function()
      return vim.fn.wordcount().bytes == 0
    end)
end

---@return boolean
function Buffer:is_current()
  local same = not self.lost and api.nvim_get_current_buf() == self.handle
  return same and api.nvim_buf_get_name(self.handle) == ""
end

---@return { head: integer, tail: integer, count: integer, splices: integer[][] }
function Buffer:take_changes()
  local count = self:is_empty() and 0 or api.nvim_buf_line_count(self.handle)
  -- Events around an empty buffer do not add up, so then all of it counts as changed.
  local trusted = count == self.count and not self.emptied
  local head = trusted and math.min(self.head, count) or 0
  local tail = trusted and math.max(math.min(self.tail, count - head), 0) or 0
  local changes = { head = head, tail = tail, count = count, splices = self.splices or {} }
  self:reset(self.splices ~= nil)
  return changes
end

return Buffer
