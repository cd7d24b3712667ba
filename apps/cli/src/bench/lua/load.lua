-- Makes wrk send requests that were prepared beforehand, and print what came back as JSON.
--
-- Arguments: the file of requests (each is its length on a line, then its bytes), and the
-- requests per second, or 0 for as many as are answered. It runs on one thread.

local thread, file

function setup(only_thread)
  thread = only_thread
end

local ffi = require('ffi')
ffi.cdef('typedef struct { long s; int us; } timeval; int gettimeofday(timeval *, void *);')
local time = ffi.new('timeval')

function now_ms()
  ffi.C.gettimeofday(time, nil)
  return tonumber(time.s) * 1000 + time.us / 1000
end

local function pace(per_second)
  local due_ms = 0
  delay = function()
    local now_ms = now_ms()
    -- What a stall has cost is made up for, up to a second's worth.
    due_ms = (due_ms == 0 and now_ms or math.max(due_ms, now_ms - 1000)) + 1000 / per_second
    return math.max(0, due_ms - now_ms)
  end
end

function init(args)
  file = assert(io.open(args[1], 'rb'))
  statuses, body_bytes, repeated = {}, 0, false
  if tonumber(args[2]) > 0 then
    pace(tonumber(args[2]))
  end
end

function request()
  local length = file:read('*l')
  if not length then
    repeated = true
    file:seek('set')
    length = file:read('*l')
  end
  return file:read(tonumber(length))
end

function response(status, _, body)
  local name = tostring(status)
  statuses[name] = (statuses[name] or 0) + 1
  body_bytes = body_bytes + #body
end

function done(summary, latency)
  local counts, errors = {}, summary.errors
  for status, count in pairs(thread:get('statuses')) do
    counts[#counts + 1] = string.format('"%s":%d', status, count)
  end
  print(string.format(
    '{"seconds":%f,"statuses":{%s},"socketErrors":%d,"bodyBytes":%d,"repeated":%s,'
      .. '"p50Ms":%f,"p99Ms":%f,"cpuMs":%f}',
    summary.duration / 1e6,
    table.concat(counts, ','),
    errors.connect + errors.read + errors.write + errors.timeout,
    thread:get('body_bytes'),
    tostring(thread:get('repeated')),
    latency:percentile(50) / 1000,
    latency:percentile(99) / 1000,
    os.clock() * 1000
  ))
end
