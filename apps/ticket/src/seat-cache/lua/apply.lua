-- Applies committed pages, and ends the claims that they settle. Safe to repeat and to reorder.
-- Pages of a run that is not loaded are kept too: a load may be between its read and its write.
--
-- KEYS: the seat hash, the claim hash
-- ARGV: the seat hash's lifetime in ms, the number of pages, each page's number and value,
--       then the hold ids whose claims end

local seats, claims = KEYS[1], KEYS[2]
local first_hold = 3 + 2 * tonumber(ARGV[2])

for i = 3, first_hold - 1, 2 do
  keep_newer(seats, ARGV[i], redis.call('HGET', seats, ARGV[i]), ARGV[i + 1])
end
redis.call('PEXPIRE', seats, ARGV[1])

if #ARGV >= first_hold then
  redis.call('HDEL', claims, unpack(ARGV, first_hold))
end
