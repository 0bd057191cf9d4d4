-- A proposal on the screen. It collects the reviewer's choice, changes and comments for Python.
local api = vim.api
local diff = require("neovain.diff")
local helper = require("neovain.helper")
local keys = require("neovain.keys")

local M = {}

---A file that has been looked at.
---@class neovain.Page
---@field original integer
---@field proposed integer
---@field changedtick integer Of `proposed`, before the reviewer touched it.

local namespace = api.nvim_create_namespace("neovain.comments")
local MARK = "  « "

---The pages of the open review, by its key and the file's number.
---@type table<string, table<integer, neovain.Page>>
local open = {}

---@param given { key: string }
---@return [integer, string][]
function M.edits(given)
  local edits = {}
  for index, page in pairs(open[given.key] or {}) do
    local buffer = page.proposed
    if api.nvim_buf_is_loaded(buffer) and vim.b[buffer].changedtick ~= page.changedtick then
      local lines = api.nvim_buf_get_lines(buffer, 0, -1, true)
      table.insert(edits, { index, table.concat(lines, "\n") })
    end
  end
  return edits
end

---@param pages table<integer, neovain.Page>
---@return [integer, integer, string, string][] file, line, code and comment
local function comments(pages)
  local found = {}
  for _, index in ipairs(vim.fn.sort(vim.tbl_keys(pages), "n")) do
    for _, buffer in ipairs({ pages[index].original, pages[index].proposed }) do
      local marks = api.nvim_buf_get_extmarks(buffer, namespace, 0, -1, { details = true })
      for _, mark in ipairs(marks) do
        local row, text = mark[2], mark[4].virt_text[1][1]:sub(#MARK + 1)
        local code = api.nvim_buf_get_lines(buffer, row, row + 1, false)[1] or ""
        table.insert(found, { index, row + 1, code, text })
      end
    end
  end
  return found
end

---Add, change or, by leaving it empty, remove the comment on the cursor's line.
local function comment()
  local buffer, row = api.nvim_get_current_buf(), vim.fn.line(".") - 1
  local mark = api.nvim_buf_get_extmarks(buffer, namespace, { row, 0 }, { row, -1 }, {
    details = true,
  })[1]
  local default = mark and mark[4].virt_text[1][1]:sub(#MARK + 1)
  vim.ui.input({ prompt = "Comment: ", default = default }, function(text)
    if text and api.nvim_buf_is_loaded(buffer) then
      api.nvim_buf_clear_namespace(buffer, namespace, row, row + 1)
      if text ~= "" then
        local shown = { { MARK .. text, "DiagnosticVirtualTextInfo" } }
        api.nvim_buf_set_extmark(buffer, namespace, row, 0, { virt_text = shown })
      end
    end
  end)
end

---@return string[]
local function unsaved()
  return vim.tbl_map(function(buffer)
    return buffer.name
  end, vim.fn.getbufinfo({ bufmodified = 1 }))
end

---@param file neovain.Sides
---@return neovain.Page
local function new_page(file)
  local original, proposed = diff.sides(file)
  vim.bo[proposed].modifiable = file.status ~= "removed"
  return { original = original, proposed = proposed, changedtick = vim.b[proposed].changedtick }
end

---@param question { key: string, agent: string, summary: string, files: neovain.Sides[] }
---@param answer fun(fields: table)
---@return neovain.Asked
function M.ask(question, answer)
  local files, pages, summary = question.files, {}, diff.summary(question.summary)
  local index, hide, turn = 1, function() end, nil
  open = { [question.key] = pages }

  local choose = {
    accept = function()
      answer({ choice = "accept", edits = M.edits(question), unsaved = unsaved() })
    end,
    reject = function()
      answer({ choice = "reject" })
    end,
    review = function()
      answer({ choice = "review", comments = comments(pages) })
    end,
  }

  local function closed()
    if open[question.key] then
      choose.reject()
      helper.notify({ message = "the review was closed, so the edit is rejected" })
    end
  end

  ---The review cannot go on without any of its buffers, even one that is out of sight.
  ---@param buffer integer
  local function depend_on(buffer)
    api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = vim.schedule_wrap(closed) })
  end

  ---@param page neovain.Page
  ---@return string hints
  local function bind(page)
    local buffers = { page.original, page.proposed, summary }
    local hints = {
      keys.bind(buffers, { { "accept", "accept", choose.accept } }),
      keys.bind(buffers, { { "reject", "reject", choose.reject } }),
      keys.bind({ page.original, page.proposed }, { { "comment", "comment", comment } }),
      keys.bind(buffers, { { "review", "send comments", choose.review } }),
    }
    return (vim.trim(table.concat(hints, "  ")):gsub("   +", "  ")) -- a key may be left out
  end

  local function show()
    hide()
    local file = files[index]
    if not pages[index] then
      pages[index] = new_page(file)
      depend_on(pages[index].original)
      depend_on(pages[index].proposed)
    end
    local page, subject = pages[index], file.name .. " " .. file.status
    local title = ("%s: %s"):format(question.agent, subject)
    if #files > 1 then
      local turning = keys.bind({ page.original, page.proposed, summary }, {
        { "next_file", "next", turn(1) },
        { "previous_file", "previous", turn(-1) },
      })
      -- The count comes first, where a long name cannot push it off the screen.
      title = ("%s, file %d of %d: %s   %s"):format(question.agent, index, #files, subject, turning)
    end
    hide = diff.present({
      title = title,
      path = file.name,
      hints = bind(page),
      summary_buf = summary,
      original_buf = page.original,
      proposed_buf = page.proposed,
    }, closed)
  end

  function turn(step)
    return function()
      index = (index + step - 1) % #files + 1
      show()
    end
  end

  local function close()
    hide()
    open[question.key] = nil
    diff.discard({ summary })
    for _, page in pairs(pages) do
      diff.discard({ page.original, page.proposed })
    end
  end

  depend_on(summary)
  show()
  return { choose = choose, close = close }
end

return M
