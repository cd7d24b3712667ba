-- As load.lua, but the latencies that it reports are those of created orders alone.

dofile((debug.getinfo(1, 'S').source:sub(2):gsub('overload%.lua$', 'load.lua')))

local next_order, count_answer, report, keep_thread = request, response, done, setup
local thread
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

function request()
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
