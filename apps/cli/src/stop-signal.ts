/** Aborts when the process is asked to end. A repeat changes nothing: under npm, one Ctrl-C arrives twice. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());
  return stopping.signal;
}
