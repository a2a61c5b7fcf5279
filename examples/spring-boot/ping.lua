-- A wrk script: asks now and then, as a health check does, and prints two percentiles.
function delay()
  return 20
end

function done(_, latency)
  print(latency:percentile(50), latency:percentile(99))
end
