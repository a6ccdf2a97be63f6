// How a screen reaches the server. A request and its answer belong to the component that asked, so leaving a screen
// or signing out cancels the one and drops the other. Nothing from the server may be kept in a module's variable.

import { createContext, useContext, useLayoutEffect, useRef, useState } from "./html.js";

const ROLES = ["read", "write", "admin", "operator"];
const REFRESH_MS = 2000;

export const Session = createContext();

/** `{ api, key, may(role), notify(message) }`. An operator is an admin for all repositories. */
export const useSession = () => useContext(Session);

export function hasRole(key, needed) {
  const role = key.role === "admin" && key.repos.includes("*") ? "operator" : key.role;
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

/** Runs `work(signal)` at first and whenever one of `inputs` changes. The signal ends the run before. */
export function useTask(work, inputs) {
  useLayoutEffect(() => {
    const task = new AbortController();
    work(task.signal);
    return () => task.abort();
  }, inputs);
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * What `ask(api)` answers, as `{ data, error, isLoading, reload }`. It is asked again when one of `inputs` changes, and
 * the answer for other inputs is never given. With `refreshes`, it is also asked `every` so many milliseconds.
 */
export function useAnswer(ask, inputs = [], { refreshes = false, every = REFRESH_MS } = {}) {
  const { api } = useSession();
  const question = JSON.stringify(inputs);
  const [answer, setAnswer] = useState({});
  const [reloads, setReloads] = useState(0);

  async function load(signal) {
    try {
      const data = await ask(api.until(signal));
      if (!signal.aborted) setAnswer({ question, data });
    } catch (error) {
      // The header tells of an outage, and what was shown stays through it.
      const stays = (before) => error.code === "unreachable" && before.question === question && before.data;
      if (!signal.aborted) setAnswer((before) => (stays(before) ? before : { question, error }));
    }
  }
  useTask(
    async (signal) => {
      await load(signal);
      while (refreshes && !signal.aborted) {
        await pause(every);
        if (!document.hidden && !signal.aborted) await load(signal);
      }
    },
    [question, reloads],
  );
  const isLoading = answer.question !== question;
  return { ...(!isLoading && answer), isLoading, reload: () => setReloads((count) => count + 1) };
}

/** `[run, isBusy]`, where `run(...args)` does `work(api, ...args)` unless that is under way. A failure is shown. */
export function useAction(work) {
  const { api, notify } = useSession();
  const [isBusy, setBusy] = useState(false);
  const state = useRef({}).current;
  useTask((signal) => (state.signal = signal), []);
  async function run(...args) {
    if (state.isRunning) return;
    setBusy((state.isRunning = true));
    notify("");
    try {
      await work(api.until(state.signal), ...args);
    } catch (error) {
      if (!state.signal.aborted) notify(error.message);
    }
    setBusy((state.isRunning = false));
  }
  return [run, isBusy];
}
