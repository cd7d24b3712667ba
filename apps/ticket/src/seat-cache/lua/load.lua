-- Makes a run's seat hash agree with MySQL, whether it is missing, behind, ahead or damaged.
-- The caller read the hash and then MySQL. A page that is still as the caller saw it yields to
-- MySQL whatever its version; one that changed meanwhile is kept if it is the newer.
--
-- KEYS: the seat hash
-- ARGV: its lifetime in ms, when MySQL was read, then for each page its number, the value that
--       the caller saw and MySQL's value, each empty if there was none

local seats = KEYS[1]

for i = 3, #ARGV, 3 do
  local page, seen, stored = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local current = redis.call('HGET', seats, page) or ''
  if current ~= seen then
    keep_newer(seats, page, current, stored)
  elseif stored == '' then
    redis.call('HDEL', seats, page)
  elseif stored ~= current then
    redis.call('HSET', seats, page, stored)
  end
end

redis.call('HSET', seats, 'checkedAt', ARGV[2])
redis.call('PEXPIRE', seats, ARGV[1])
