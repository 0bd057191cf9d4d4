-- Run one function of this folder for connection.py. These files come from the Python package at
-- each call, so they always match it, need no plugin, and leave nothing loaded in the editor.
local folder, module, name, given, expires = ...

local config = package.loaded["neovain.config"]
local settings = {
  tier = config and config.get("tier") or "safe",
  workspace_root = config and config.get("workspace_root"),
}

function settings.require_privilege()
  if settings.tier ~= "privileged" then
    error({ code = "tier_denied", message = "the editor is in the safe tier" })
  end
end

---A call that waited behind a prompt must not take effect after its caller has given up.
function settings.require_time()
  local seconds, microseconds = (vim.uv or vim.loop).gettimeofday()
  if seconds + microseconds / 1e6 > expires then
    error({ code = "editor_busy", message = "the editor was busy for too long" })
  end
end

local ok, result = pcall(function()
  settings.require_time()
  if module == "drive" then
    settings.require_privilege()
  end
  return dofile(("%s/%s.lua"):format(folder, module))[name](given, settings)
end)
if ok or type(result) == "table" then
  return { ok, result == nil and vim.NIL or result }
end
return { false, { code = "ex_failed", message = result:match("E%d+:.*") or result } }
