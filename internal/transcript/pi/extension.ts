type Block = { type: string; text?: string };
type Call = { toolName: string; toolCallId: string; input: object; content: Block[]; isError: boolean };
type Context = {
  cwd: string;
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined; getEntries(): { type: string }[] };
};
type Pi = { on<Event>(name: string, handle: (event: Event, context: Context) => Promise<object | void>): void };

function tell(type: string, { cwd, sessionManager }: Context, more: object = {}): Promise<string> {
  return ask({ ...more, type, cwd, sessionId: sessionManager.getSessionId(), sessionFile: sessionManager.getSessionFile() });
}

export default function (pi: Pi): void {
  // The model can be told nothing until there is a prompt.
  let briefing = "";

  pi.on("session_start", async ({ reason }: { reason: string }, context) => {
    const resumed = context.sessionManager.getEntries().some((entry) => entry.type === "message");
    if (reason !== "reload") briefing = await tell("session_start", context, { resumed });
  });
  pi.on("before_agent_start", async ({ prompt }: { prompt?: string }, context) => {
    const content = joined(briefing, prompt && (await tell("before_agent_start", context, { prompt })));
    briefing = "";
    if (content) return { message: { customType: "lore", content, display: false } };
  });
  pi.on("tool_call", async ({ toolName, toolCallId, input }: Call, context) => {
    if (["edit", "write"].includes(toolName)) warnings.set(toolCallId, await tell("tool_call", context, { toolName, input }));
  });
  pi.on("tool_result", async ({ toolName, toolCallId, input, content, isError }: Call, context) => {
    const isShell = ["bash", "powershell"].includes(toolName);
    const text = isShell ? await tell("tool_result", context, { toolName, input, content, isError }) : takeWarning(toolCallId);
    if (text) return { content: [...content, { type: "text", text }] };
  });
  for (const name of ["agent_end", "session_shutdown"]) {
    pi.on(name, async (_: object, context) => {
      await tell(name, context);
    });
  }
}
