-- Repositories' names. Keys grant access by name, and a name can come to mean another source, which the maker of an
-- older key never saw. So each repository gets a time, `keys_from`, and a key that was granted before it does not
-- cover the repository whatever its patterns say. The time is 0 unless another source has had the name, or the same
-- owner's or repository's name is in use on another git host.

local NAMES, FORMER_NAMES, SITES = PREFIX .. 'names', PREFIX .. 'former-names', PREFIX .. 'sites'

local function read_json(hash, field)
  local found = call('HGET', hash, field)
  return found and cjson.decode(found)
end

-- A URL repository's git host, and the names that mean something only on that host: `owner` and `owner/name`.
local function site_and_scopes(source)
  if (source.url or '') == '' then return '', {} end
  local name = source.name:lower()
  return source.url:lower():match('^%a+://([^/]*)') or '', { name:match('^[^/]*'), name:match('^[^@]*') }
end

local function claim(repo, source)
  local name, count = source.name, 1
  while call('HEXISTS', NAMES, name) == 1 do
    count = count + 1
    name = source.name .. '-' .. count
  end
  local former = read_json(FORMER_NAMES, name)
  if former and former.repo == repo then return name, former.keys_from end
  local keys_from = count > 1 and now() or former and former.removed_at or 0
  local site, scopes = site_and_scopes(source)
  for _, scope in ipairs(scopes) do
    local sites = read_json(SITES, scope)
    if sites then keys_from = math.max(keys_from, sites[site] or now()) end
  end
  return name, keys_from
end

-- The name and the time that the repository has, or would get now, each as JSON.
function api.claim_name(repo, source)
  local name, keys_from = unpack(call('HMGET', PREFIX .. 'repo:' .. repo, 'name', 'keys_from'))
  if name then return { name, keys_from or '0' } end
  name, keys_from = claim(repo, source)
  return { json(name), json(keys_from) }
end

-- Records which git host the repository's owner and name are used on. Here and below, only a repository that was
-- indexed counts, so that a mistyped URL or path never takes access away from a key.
function api.note_site(repo)
  local record = PREFIX .. 'repo:' .. repo
  local site, scopes = site_and_scopes(read_json(record, 'source') or {})
  for _, scope in ipairs(scopes) do
    local sites = read_json(SITES, scope) or { [site] = 0 }
    sites[site] = sites[site] or read_json(record, 'created_at')
    call('HSET', SITES, scope, json(sites))
  end
end

-- Frees the repository's name. If the repository `heir` takes it next, the same keys go on covering it.
local function release_name(repo, heir)
  local record = PREFIX .. 'repo:' .. repo
  local name = read_json(record, 'name')
  call('HDEL', NAMES, name)
  if call('HEXISTS', record, 'indexed_at') == 0 then return end
  local keys_from = read_json(record, 'keys_from') or 0
  call('HSET', FORMER_NAMES, name, json({ repo = heir or repo, keys_from = keys_from, removed_at = now() }))
end
