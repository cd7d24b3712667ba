-- Deducts seats for holds that MySQL has yet to commit, each hold whole or not at all.
-- Safe to repeat: a hold's earlier claim is replaced.
--
-- KEYS: the seat hash, the claim hash
-- ARGV: bytes per mask, a claim's lifetime in ms, then each hold's id and places.
--       A place is 4 bytes: the seat (2, big-endian), the from-stop and the to-stop.
-- Returns: the ids of the holds that lost and, if any did, the places that others have claimed.
--          All lose if the run is not loaded.

local seats, claims = KEYS[1], KEYS[2]
local mask_bytes, lifetime_ms = tonumber(ARGV[1]), tonumber(ARGV[2])
local SEATS_PER_PAGE, PLACE_BYTES, DEADLINE_BYTES, MAX_CLAIMS = 64, 4, 6, 4000

local pages = {}
local function is_sold(seat, from, to)
  local page = math.floor(seat / SEATS_PER_PAGE)
  if pages[page] == nil then
    pages[page] = redis.call('HGET', seats, page)
  end
  if not pages[page] then
    return false
  end
  local first_byte = VERSION_BYTES + (seat % SEATS_PER_PAGE) * mask_bytes + 1
  for leg = from, to - 1 do
    local byte = string.byte(pages[page], first_byte + bit.rshift(leg, 3)) or 255
    if bit.band(byte, bit.lshift(1, leg % 8)) ~= 0 then
      return true
    end
  end
  return false
end

local claimed = {}
local function is_claimed(seat, from, to)
  for _, other in ipairs(claimed[seat] or {}) do
    if from < other.to and other.from < to then
      return true
    end
  end
  return false
end

local function mark_claimed(seat, from, to)
  claimed[seat] = claimed[seat] or {}
  table.insert(claimed[seat], { from = from, to = to })
end

local function any_place(places, test)
  for at = 1, #places, PLACE_BYTES do
    if test(struct.unpack('>I2BB', places, at)) then
      return true
    end
  end
  return false
end

local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local asking = {}
for i = 3, #ARGV, 2 do
  asking[ARGV[i]] = true
end

-- A claim is over once its time is up, or once a sale has been committed over its legs.
local standing, rivals, ended = redis.call('HGETALL', claims), {}, {}
for i = 1, #standing, 2 do
  local hold, claim = standing[i], standing[i + 1]
  local places = string.sub(claim, DEADLINE_BYTES + 1)
  if asking[hold] or struct.unpack('>I6', claim) <= now_ms or any_place(places, is_sold) then
    table.insert(ended, hold)
  else
    any_place(places, mark_claimed)
    table.insert(rivals, places)
  end
end

local open = redis.call('HEXISTS', seats, 'checkedAt') == 1 and #rivals < MAX_CLAIMS
local deadline = struct.pack('>I6', now_ms + lifetime_ms)
local won, lost = {}, {}
for i = 3, #ARGV, 2 do
  local hold, places = ARGV[i], ARGV[i + 1]
  if open and not any_place(places, is_sold) and not any_place(places, is_claimed) then
    any_place(places, mark_claimed)
    table.insert(won, hold)
    table.insert(won, deadline .. places)
  else
    table.insert(lost, hold)
  end
end

-- Everything is decided; only writes follow.
if #ended > 0 then
  redis.call('HDEL', claims, unpack(ended))
end
if #won > 0 then
  redis.call('HSET', claims, unpack(won))
  redis.call('PEXPIRE', claims, lifetime_ms)
end
return { lost, #lost > 0 and table.concat(rivals) or '' }
