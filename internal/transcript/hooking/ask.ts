// Written by lore setup, which also updates it. lore uninstall removes it.
import { execFile } from "node:child_process";

type Command = { program: string; args: string[]; env: Record<string, string> };
declare const lore: Command;

/** Tells lore of an event, and returns what the model should hear. It never fails. */
function ask(event: object): Promise<string> {
  return new Promise<string>((resolve) => {
    const options = { env: { ...process.env, ...lore.env }, timeout: 5000, windowsHide: true };
    const child = execFile(lore.program, lore.args, options, (error: unknown, output: string) => {
      resolve(error ? "" : output);
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(event));
  })
    .then((output: string): string => (output ? JSON.parse(output).context : ""))
    .catch((): string => "");
}

function joined(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}

// The model can be told nothing before an edit, so a warning waits for the call's result.
const warnings = new Map<string, string>();

function takeWarning(call: string): string | undefined {
  const warning = warnings.get(call);
  warnings.delete(call);
  return warning;
}
