// Runs one conversation with each reference server, directly and through the proxy,
// and prints how the two differ. No tool that uses the network is called.
import { mkdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const [packages, sayswho] = process.argv.slice(1);
const require = createRequire(join(packages, "index.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { CreateMessageRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

const files = resolve("files");
const file = join(files, "a.txt");
const tool = (name, args = {}) => [`tool ${name}`, (c) => c.callTool({ name, arguments: args })];
const servers = {
  "server-everything": [[], [
    tool("echo", { message: "é <a> \u2028 😀" }),
    tool("echo", {}),
    tool("absent"),
    tool("get-sum", { a: 0.1, b: 0.2 }),
    tool("get-tiny-image"),
    tool("get-annotated-message", { messageType: "error", includeImage: true }),
    tool("get-resource-links", { count: 3 }),
    tool("get-resource-reference"),
    tool("get-structured-content", { location: "Chicago" }),
    tool("trigger-sampling-request", { prompt: "hello" }),
    ["tool with progress", async (c) => {
      let progressed = false;
      const call = { name: "trigger-long-running-operation", arguments: { duration: 1, steps: 4 } };
      return { ...(await c.callTool(call, undefined, { onprogress: () => (progressed = true) })), progressed };
    }],
    ["tool as a task", async (c) => {
      for await (const m of c.experimental.tasks.callToolStream({ name: "simulate-research-query", arguments: { topic: "tides" } })) {
        if (m.type === "result") return { content: m.result.content };
        if (m.type === "error") throw m.error;
      }
    }],
    ["resources", (c) => c.listResources()],
    ["resource", async (c) => c.readResource({ uri: (await c.listResources()).resources[0].uri })],
    ["prompts", (c) => c.listPrompts()],
    ["prompt", (c) => c.getPrompt({ name: "simple-prompt" })],
    ["ping", (c) => c.ping()],
  ]],
  "server-filesystem": [[files], [
    tool("write_file", { path: file, content: "one\ntwo\n".repeat(20000) + "end\n" }),
    tool("read_text_file", { path: file }),
    tool("read_file", { path: file, head: 2 }),
    tool("read_media_file", { path: file }),
    tool("read_multiple_files", { paths: [file] }),
    tool("edit_file", { path: file, edits: [{ oldText: "end", newText: "last" }] }),
    tool("create_directory", { path: join(files, "sub") }),
    tool("move_file", { source: file, destination: join(files, "sub", "b.txt") }),
    tool("list_directory", { path: files }),
    tool("list_directory_with_sizes", { path: join(files, "sub") }),
    tool("directory_tree", { path: files }),
    tool("search_files", { path: files, pattern: "**/*.txt" }),
    tool("get_file_info", { path: files }),
    tool("list_allowed_directories"),
    tool("read_text_file", { path: file }),
  ]],
};

async function converse([command, ...args], steps) {
  rmSync(files, { recursive: true, force: true });
  mkdirSync(files);
  const client = new Client({ name: "bench", version: "1" }, { capabilities: { sampling: {}, tasks: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, () => ({ model: "none", role: "assistant", content: { type: "text", text: "sampled" } }));
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
  const replies = [];
  for (const [, step] of steps) replies.push(await step(client).catch((e) => ({ thrown: e.message })));
  await client.close();
  return replies;
}

const isReceipt = (text) => /^sayswho: inv_/.test(text);
const clock = /\d+:\d\d:\d\d(\s[AP]M)?/g;
const plain = (reply) =>
  JSON.stringify(reply, (key, value) => {
    if (key === "sayswho_receipt") return undefined;
    return Array.isArray(value) ? value.filter((block) => !isReceipt(block?.text)) : value;
  }).replace(clock, "TIME");
const receipted = (r) => isReceipt(r.content?.at(-1).text) && (!r.structuredContent || isReceipt(r.structuredContent.sayswho_receipt));

const report = [];
for (const [name, [args, calls]] of Object.entries(servers)) {
  // Once it has listed the tools, the client validates results against their schemas.
  const steps = [["list", (c) => c.listTools()], ...calls];
  const server = [process.execPath, join(packages, "node_modules/@modelcontextprotocol", name, "dist/index.js"), ...args];
  const direct = await converse(server, steps);
  const proxied = await converse([sayswho, "proxy", "--", ...server], steps);
  const names = steps.map(([step]) => step);
  report.push({
    name,
    steps: steps.length,
    calls: names.filter((step) => step.startsWith("tool ")).length,
    differ: names.filter((_, i) => plain(direct[i]) !== plain(proxied[i])),
    unreceipted: names.flatMap((step, i) => (step.startsWith("tool ") && !receipted(proxied[i]) ? `${step}: ${plain(proxied[i]).slice(0, 200)}` : [])),
  });
}
console.log(JSON.stringify(report));
