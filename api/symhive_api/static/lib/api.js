// Calls to the server. The key travels only in a header.

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

const unreachable = (cause) => new Refusal({ code: "unreachable", message: `The server cannot be reached: ${cause}.` });

/** The server as one key sees it. `signal` cancels every call, and `onUnauthorized` hears that the key is no good. */
export class Api {
  constructor(secret, onUnauthorized, signal = new AbortController().signal) {
    Object.assign(this, { secret, onUnauthorized, signal });
  }

  /** The same, with calls that `signal` cancels too. */
  until(signal) {
    return new Api(this.secret, this.onUnauthorized, AbortSignal.any([this.signal, signal]));
  }

  async request(method, path, body) {
    return (await this.#send(method, path, body)).json();
  }

  get(path, query = {}) {
    return this.request("GET", `${path}?${new URLSearchParams(query)}`);
  }

  /** Looking at the dashboard is no agent's reading, so nothing of it is recorded. No budget of tokens cuts it. */
  tool(name, args = {}) {
    return this.request("POST", `v1/tools/${name}?personal=1`, { max_tokens: 1_000_000, ...args });
  }

  /** The data of each server-sent event. `EventSource` cannot send a header. */
  async *events(path, query = {}) {
    const response = await this.#send("GET", `${path}?${new URLSearchParams(query)}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      for (const line of lines.filter((each) => each.startsWith("data: "))) {
        const data = JSON.parse(line.slice("data: ".length));
        if (data.error) throw this.#refusal(data.error);
        yield data;
      }
    }
  }

  async #send(method, path, body) {
    const headers = { Authorization: `Bearer ${this.secret}` };
    // Without `no-store`, a browser makes a request wait while another tab has one open for the same URL.
    const options = { method, headers, body: JSON.stringify(body), signal: this.signal, cache: "no-store" };
    const response = await fetch(path, options).catch(() => {
      this.signal.throwIfAborted();
      throw unreachable("there is no connection");
    });
    if (response.ok) return response;
    // A proxy in front of the server answers with a page of its own.
    const { error } = await response.json().catch(() => ({}));
    throw error?.code ? this.#refusal(error) : unreachable(`its proxy answers ${response.status}`);
  }

  #refusal(error) {
    if (error.code === "unauthorized") this.onUnauthorized(error.message);
    return new Refusal(error);
  }
}
