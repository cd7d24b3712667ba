-- As load.lua, but the latencies that it reports are those of created orders alone.

dofile((debug.getinfo(1, 'S').source:sub(2):gsub('overload%.lua$', 'load.lua')))

local start, next_order, count_answer, report, keep_thread = init, request, response, done, setup
local CONNECT_MS = 300
local thread, wait_ms
local requests = 0
local ffi = require('ffi')
ffi.cdef('int usleep(unsigned);')
-- wrk does not say which request an answer belongs to, but both name the first passenger.
local sent_ms = {}
created_by_latency_ms = {}

local function passenger_in(text)
  return text:match('"name":"(Rider [^"]+)"')
end

function setup(only_thread)
  thread = only_thread
  keep_thread(only_thread)
end

-- wrk walks all of its timers at every turn, which with this many connections would take a core.
-- Sleeping instead leaves answers unread for a moment, which can only add to their latency.
function init(args)
  start(args)
  wait_ms, delay = delay, nil
end

function request()
  -- wrk asks for one request to check it, connects, and then asks for the first that it sends.
  -- A busy Node accepts one connection at each turn of its loop, so all are made before the load.
  requests = requests + 1
  if requests == 2 then
    ffi.C.usleep(1000 * CONNECT_MS)
  end
  local early_ms = requests > 1 and wait_ms() or 0
  if early_ms > 2 then
    ffi.C.usleep(1000 * early_ms)
  end
  local order = next_order()
  sent_ms[passenger_in(order)] = now_ms()
  return order
end

function response(status, headers, body)
  count_answer(status, headers, body)
  if status == 201 then
    local ms = tostring(math.ceil(now_ms() - sent_ms[passenger_in(body)]))
    created_by_latency_ms[ms] = (created_by_latency_ms[ms] or 0) + 1
  end
end

function done(summary)
  local latencies_us = {}
  for ms, count in pairs(thread:get('created_by_latency_ms')) do
    for _ = 1, count do
      latencies_us[#latencies_us + 1] = tonumber(ms) * 1000
    end
  end
  table.sort(latencies_us)
  report(summary, {
    percentile = function(_, percent)
      return latencies_us[math.ceil(#latencies_us * percent / 100)] or 0
    end,
  })
end
