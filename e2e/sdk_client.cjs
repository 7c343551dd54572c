// Lists and calls every tool with the official TypeScript SDK, and prints the replies by name.
// usage: sdk_client.cjs URL TOKEN | sdk_client.cjs PROGRAM ARGUMENT..., with the calls' arguments on stdin
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main([target, ...rest]) {
  const calls = JSON.parse(require("fs").readFileSync(0, "utf8"));
  const client = new Client({ name: "e2e", version: "1" });
  await client.connect(
    target.startsWith("http")
      ? new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } })
      : new StdioClientTransport({ command: target, args: rest }),
  );
  const replies = {};
  for (const { name } of (await client.listTools()).tools) {
    const result = await client.callTool({ name, arguments: calls[name] });
    replies[name] = (result.isError ? "ERROR " : "") + result.content.map((part) => part.text).join("");
  }
  await client.close();
  console.log(JSON.stringify(replies));
}

main(process.argv.slice(2));
