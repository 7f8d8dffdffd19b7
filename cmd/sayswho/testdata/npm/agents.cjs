// Runs nested agents under the real exporters, and sends their spans to each URL in turn.
// The arguments of every call name the session that it belongs to. It prints how many it made.
const { DiagConsoleLogger, DiagLogLevel, diag } = require("@opentelemetry/api");
const { BatchSpanProcessor, NodeTracerProvider, SimpleSpanProcessor } = require("@opentelemetry/sdk-trace-node");
const { generateText, stepCountIs, tool } = require("ai");
const { z } = require("zod");

diag.setLogger(new DiagConsoleLogger(), DiagLogLevel.WARN);
new NodeTracerProvider().register(); // for its context manager
let made = 0;

function exporterTo(urls, Exporter, compression) {
  const replicas = urls.map((url) => new Exporter({ url: `${url}/v1/traces`, compression, concurrencyLimit: 1000, timeoutMillis: 120000 }));
  let turn = 0;
  return {
    export: (spans, done) => replicas[turn++ % replicas.length].export(spans, done),
    shutdown: () => Promise.all(replicas.map((replica) => replica.shutdown())),
  };
}

// scriptedModel calls the tools that it is told to, and then answers.
function scriptedModel(session, ...tools) {
  const calls = tools.map((toolName) => ({ type: "tool-call", toolCallId: toolName, toolName, input: JSON.stringify({ session }) }));
  const turns = [[calls, "tool-calls"], [[{ type: "text", text: "Done." }], "stop"]];
  made += calls.length;
  return {
    specificationVersion: "v3", provider: "script", modelId: "script", supportedUrls: {},
    async doGenerate() {
      const [content, unified] = turns.shift();
      return { content, finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    },
  };
}

async function run(tracer, name) {
  const within = (spanName, attributes, work) =>
    tracer.startActiveSpan(spanName, { attributes }, async (span) => {
      await new Promise((resolve) => setTimeout(resolve, 1));
      await work?.();
      span.end();
    });
  const agent = (session, work) => within("invoke_agent", { "gen_ai.conversation.id": session }, () => within("step", {}, work));
  const call = (session, work) => {
    made++;
    const attributes = { "gen_ai.tool.call.arguments": JSON.stringify({ session }), "gen_ai.tool.call.result": '{"logs":["pool is full"]}' };
    return within("execute_tool query_logs", attributes, work);
  };
  const inputSchema = z.object({ session: z.string() });
  const tools = {
    query_logs: tool({ inputSchema, execute: async () => ({ logs: ["pool is full"] }) }),
    restart: tool({ inputSchema, execute: async () => Promise.reject(new Error("not permitted")) }),
  };
  const vercel = (session, metadata) =>
    generateText({
      model: scriptedModel(session, "query_logs", "restart"), tools, prompt: "Why?", stopWhen: stepCountIs(2),
      experimental_telemetry: { isEnabled: true, tracer, metadata },
    });

  const [outer, inner, own] = ["outer", "inner", "own"].map((who) => `${name}-${who}`);
  await agent(outer, async () => {
    await call(outer);
    await call(outer, () => agent(inner, () => Promise.all([call(inner), call(inner), vercel(inner)])));
    await vercel(own, { sessionId: own });
    await call(outer);
  });
}

async function main(urls) {
  const processors = {
    simple: (exporter) => new SimpleSpanProcessor(exporter),
    batch: (exporter) => new BatchSpanProcessor(exporter, { exportTimeoutMillis: 120000 }),
    smallBatches: (exporter) => new BatchSpanProcessor(exporter, { maxExportBatchSize: 5, exportTimeoutMillis: 120000 }),
  };
  for (const encoding of ["http", "proto"]) {
    const { OTLPTraceExporter } = require(`@opentelemetry/exporter-trace-otlp-${encoding}`);
    for (const [kind, processorOf] of Object.entries(processors)) {
      const exporter = exporterTo(urls, OTLPTraceExporter, kind === "batch" ? "gzip" : "none");
      const provider = new NodeTracerProvider({ spanProcessors: [processorOf(exporter)] });
      await Promise.all([1, 2, 3].map((n) => run(provider.getTracer("agents"), `${encoding}-${kind}-${n}`)));
      await provider.shutdown();
    }
  }
  console.log(made);
}

main(process.argv.slice(2));
