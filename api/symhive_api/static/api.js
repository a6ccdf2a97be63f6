// Calls to the server. The key lives in this tab alone, and travels only in a header.

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

async function send(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${encodeURI(sessionStorage.secret)}` };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

export const request = async (method, path, body) => (await send(method, path, body)).json();

/** Looking at the dashboard is no agent's reading, so nothing of it is recorded. */
export const tool = (name, args) => request("POST", `v1/tools/${name}?personal=1`, args);

/** The data of each server-sent event. `EventSource` cannot send a header. */
export async function* events(path, signal) {
  const response = await send("GET", path, undefined, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter((each) => each.startsWith("data: "))) {
      const data = JSON.parse(line.slice("data: ".length));
      if (data.error) throw new Refusal(data.error);
      yield data;
    }
  }
}
