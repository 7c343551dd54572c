// OpenCode 1 calls server, and OpenCode 2 calls setup. Neither tells of a session's start in time to
// add to its first request, so the briefing goes with the first prompt that this process sees.

type Part = { type: string; text?: string; id?: string; synthetic?: boolean; sessionID?: string; messageID?: string };
type Session = { parentID?: string; time?: { created?: number } };
type Call = { tool: string; sessionID: string; callID: string; args?: object };

const editors = ["edit", "write", "multiedit", "apply_patch", "patch"];
const shells = ["bash", "shell"];
const loadedAt = Date.now();

/** Follows the sessions of one folder. */
function follow(directory: string, sessionOf: (id: string) => Promise<Session | undefined>) {
  const isSubagent = new Map<string, boolean>();
  const tell = (event: string, sessionID: string, more: object = {}): Promise<string> =>
    ask({ event, sessionID, directory, ...more });
  return {
    async prompt(id: string, prompt: string): Promise<string> {
      let briefing = "";
      if (!isSubagent.has(id)) {
        const session = await sessionOf(id).catch(() => undefined);
        const resumed = Number(session?.time?.created) < loadedAt - 60_000;
        isSubagent.set(id, Boolean(session?.parentID));
        briefing = session?.parentID ? "" : await tell("session.start", id, { resumed });
      }
      return isSubagent.get(id) ? "" : joined(briefing, await tell("chat.message", id, { prompt }));
    },
    async before(call: Call): Promise<void> {
      if (editors.includes(call.tool)) warnings.set(call.callID, await tell("tool.execute.before", call.sessionID, call));
    },
    async after(call: Call, output: string, metadata?: { exit?: number }): Promise<string> {
      if (!shells.includes(call.tool)) return joined(takeWarning(call.callID));
      return tell("tool.execute.after", call.sessionID, { ...call, output, metadata: { exit: metadata?.exit } });
    },
    async idle(id: string): Promise<void> {
      if (isSubagent.get(id) === false) await tell("session.idle", id);
    },
    async end(): Promise<void> {
      for (const [id, isChild] of isSubagent) if (!isChild) await tell("session.end", id);
    },
  };
}

const textOf = (parts: Part[]): string => joined(...parts.filter((part) => !part.synthetic).map((part) => part.text));

type Host1 = { directory: string; client: { session: { get(request: object): Promise<{ data?: Session }> } } };

async function server({ directory, client }: Host1): Promise<object> {
  const sessions = follow(directory, async (id) => (await client.session.get({ path: { id } })).data);
  return {
    "chat.message": async ({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }) => {
      const text = await sessions.prompt(sessionID, textOf(parts));
      const last = parts.at(-1);
      // Parts are ordered by their ids.
      if (text && last) parts.push({ id: last.id + "0", sessionID, messageID: last.messageID, type: "text", synthetic: true, text });
    },
    "tool.execute.before": (call: Call, { args }: { args: object }) => sessions.before({ ...call, args }),
    "tool.execute.after": async (call: Call, result: { output: string; metadata?: { exit?: number } }) => {
      const text = await sessions.after(call, result?.output, result?.metadata);
      if (text) result.output = joined(result.output, text);
    },
    event: async ({ event }: { event: { type: string; properties: { sessionID: string } } }) => {
      if (event.type === "session.idle") await sessions.idle(event.properties.sessionID);
    },
    dispose: sessions.end,
  };
}

type Hooks = { hook<Event>(name: string, handle: (event: Event) => Promise<void> | void): Promise<unknown> };
type Host2 = { location: { directory: string }; session?: Hooks & { get(request: object): Promise<Session> }; tool?: Hooks };
type Prompt = { sessionID: string; messageID: string; prompt: { text: string } };
type Call2 = { tool: string; sessionID: string; id: string; input: object; result?: { content?: Part[]; metadata?: { exit?: number } } };

async function setup({ location, session, tool }: Host2): Promise<(() => Promise<void>) | undefined> {
  if (!session || !tool) return; // the later releases of OpenCode 1 call this too
  const sessions = follow(location.directory, (sessionID) => session.get({ sessionID }));
  const callOf = (e: Call2): Call => ({ tool: e.tool, sessionID: e.sessionID, callID: e.id, args: e.input });

  // What goes with a prompt is added to each request, since the prompt's own text is shown to the user.
  const told = new Map<string, string>();
  await session.hook("prompt", async (e: Prompt) => {
    told.set(e.messageID, await sessions.prompt(e.sessionID, e.prompt.text));
  });
  await session.hook("context", ({ messages }: { messages: { id?: string; content: Part[] }[] }) => {
    messages.forEach((message, i) => {
      const text = told.get(message.id ?? "");
      if (text) messages[i] = { ...message, content: [...message.content, { type: "text", text }] };
    });
  });
  await tool.hook("execute.before", (e: Call2) => sessions.before(callOf(e)));
  await tool.hook("execute.after", async (e: Call2) => {
    const content = e.result?.content ?? [];
    const text = await sessions.after(callOf(e), content[0]?.text ?? "", e.result?.metadata);
    if (text && e.result) e.result = { ...e.result, content: [...content, { type: "text", text }] };
  });
  await session.hook("experimental.idle", (e: { sessionID: string }) => sessions.idle(e.sessionID));
  return sessions.end;
}

export default { id: "lore", server, setup };
