-- Helpers for a run's seat hash. Each page is a field named by its number, whose value is a
-- 6-byte big-endian version followed by the masks. `checkedAt` is when the hash was last compared
-- with MySQL; without it the hash holds only stray pages and the run is not loaded.

local VERSION_BYTES = 6

local function version_of(value)
  if not value or #value < VERSION_BYTES then
    return -1
  end
  return (struct.unpack('>I6', value))
end

local function keep_newer(key, page, current, offered)
  if version_of(offered) > version_of(current) then
    redis.call('HSET', key, page, offered)
  end
end
