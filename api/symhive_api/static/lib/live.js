// The server's overview, kept current for as long as someone is signed in.
//
// Over HTTP/1.1 a browser opens six connections to a server for all its tabs together, and a stream holds one. So only
// the tab that was used last keeps a stream. The others take one event now and then, and hang up.

import { createContext, useContext, useRef, useState } from "./html.js";
import { pause, useSession, useTask } from "./session.js";

const SILENCE_MS = 5000; // the server sends an event every second
const RETRY_MS = 1000;
const GLANCE_MS = 2000;
const HISTORY_MS = 120_000;

export const Live = createContext();

/** `{ state, overview, history }`. `overview` is missing until the first event. */
export const useLive = () => useContext(Live);

/** Follows the overview, with the repositories whose name holds `filter`. */
export function useOverview(filter) {
  const { api } = useSession();
  const holdsStream = useLastUsedTab();
  const [live, setLive] = useState({ state: "connecting", history: [] });

  async function listen(signal) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    let silence = setTimeout(hangUp, SILENCE_MS);
    try {
      for await (const changes of api.until(signal).until(connection.signal).events("v1/overview/events", { filter })) {
        setLive((before) => updated(before, changes));
        if (!holdsStream.current) return GLANCE_MS;
        clearTimeout(silence);
        silence = setTimeout(hangUp, SILENCE_MS);
      }
    } catch {
      // Whatever the cause, the badge tells, and the next try may work.
    } finally {
      clearTimeout(silence);
      hangUp();
    }
    if (!signal.aborted) setLive((before) => ({ ...before, state: "reconnecting" }));
    return RETRY_MS;
  }

  useTask(
    async (signal) => {
      while (!signal.aborted) await pause(await listen(signal));
    },
    [filter],
  );
  return live;
}

function updated(before, changes) {
  const overview = { ...before.overview, ...changes };
  const time = performance.now();
  const history = before.history.filter((sample) => sample.time > time - HISTORY_MS);
  return { state: "live", overview, history: [...history, { time, queues: overview.queues, totals: overview.totals }] };
}

function useLastUsedTab() {
  const isLast = useRef(true);
  useTask((signal) => {
    const tabs = new BroadcastChannel("symhive");
    const announce = () => tabs.postMessage((isLast.current = true));
    tabs.onmessage = () => (isLast.current = false);
    addEventListener("focus", announce, { signal });
    signal.addEventListener("abort", () => tabs.close());
    announce();
  }, []);
  return isLast;
}
