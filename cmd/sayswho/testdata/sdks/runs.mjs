// Writes runs/: one story, as each SDK keeps it. One call succeeds, one fails, and the answer quotes the first.
// To write them again, copy this folder, and there: npm install && node runs.mjs && node citations.mjs
import { createOpenAI } from "@ai-sdk/openai";
import { HumanMessage, mapChatMessagesToStoredMessages } from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import * as agents from "@openai/agents";
import * as ai from "ai";
import { z } from "zod";
import { anthropic, bedrock, cohere, gemini, openai } from "./clients.mjs";
import { candidate, completion, converse, message, outputText, response, save, script, url } from "./model.mjs";

const prompt = "Why does the cart fail?";
const args = { service: "cart" };
const schema = z.object({ service: z.string() });
const logs = { logs: [{ message: "pool full after 30000ms on cart-2" }] };
const refusal = "not permitted";
const tools = { query_logs: async () => logs, restart: async () => Promise.reject(new Error(refusal)) };
const eachTool = (make) => Object.keys(tools).map((name) => make(name, tools[name]));
const answer = JSON.stringify({
  claims: [{ statement: "The pool is full.", evidence: [{ tool_name: "query_logs", raw_path: "$.logs[0]", evidence_excerpt: "pool full after 30000ms" }] }],
});

const scriptChat = () => script(
  completion({ tool_calls: eachTool((name) => ({ id: name, type: "function", function: { name, arguments: JSON.stringify(args) } })) }),
  completion({ content: answer }));
const scriptResponses = () => script(
  response(...eachTool((name) => ({ type: "function_call", id: `fc_${name}`, call_id: name, name, arguments: JSON.stringify(args) }))),
  response(outputText(answer)));

{
  scriptChat();
  const request = { model: "m", messages: [{ role: "user", content: prompt }] };
  const content = [{ type: "text", text: JSON.stringify(logs), prompt_cache_breakpoint: { mode: "explicit" } }];
  request.messages.push((await openai.chat.completions.create(request)).choices[0].message,
    { role: "tool", tool_call_id: "query_logs", content }, { role: "tool", tool_call_id: "restart", content: refusal });
  save("runs/openai-chat.json", { request, response: await openai.chat.completions.create(request) });
}
{
  scriptResponses();
  const request = { model: "m", input: [{ role: "user", content: prompt }] };
  request.input.push(...(await openai.responses.create(request)).output,
    { type: "function_call_output", call_id: "query_logs", output: JSON.stringify(logs) },
    { type: "function_call_output", call_id: "restart", output: refusal });
  save("runs/openai-responses.json", request, await openai.responses.create(request));
}
{
  script(message("tool_use", ...eachTool((name) => ({ type: "tool_use", id: name, name, input: args }))),
    message("end_turn", { type: "text", text: answer }));
  const request = { model: "m", max_tokens: 99, messages: [{ role: "user", content: prompt }] };
  request.messages.push({ role: "assistant", content: (await anthropic.messages.create(request)).content }, {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "query_logs", content: JSON.stringify(logs) },
      { type: "tool_result", tool_use_id: "restart", content: refusal, is_error: true }],
  });
  save("runs/anthropic.json", request, await anthropic.messages.create(request));
}
{
  script(candidate(eachTool((name) => ({ functionCall: { name, args } }))), candidate([{ text: answer }]));
  const chat = gemini.chats.create({ model: "m" });
  await chat.sendMessage({ message: prompt });
  await chat.sendMessage({
    message: [{ functionResponse: { name: "query_logs", response: { output: logs } } },
      { functionResponse: { name: "restart", response: { error: refusal } } }],
  });
  save("runs/gemini.json", chat.getHistory());
}
{
  const interaction = (...steps) => ({ id: "i1", object: "interaction", status: "completed", steps });
  script(interaction(...eachTool((name) => ({ type: "function_call", id: name, name, arguments: args }))),
    interaction({ type: "model_output", content: [{ type: "text", text: answer }] }));
  const request = { model: "m", store: false, input: [{ type: "user_input", content: [{ type: "text", text: prompt }] }] };
  request.input.push(...(await gemini.interactions.create(request)).steps,
    { type: "function_result", call_id: "query_logs", result: logs },
    { type: "function_result", call_id: "restart", result: refusal, is_error: true });
  save("runs/gemini-interactions.json", request, await gemini.interactions.create(request));
}
{
  script(converse("tool_use", ...eachTool((name) => ({ toolUse: { toolUseId: name, name, input: args } }))), converse("end_turn", { text: answer }));
  const request = { modelId: "m", messages: [{ role: "user", content: [{ text: prompt }] }] };
  request.messages.push((await bedrock.converse(request)).output.message, {
    role: "user",
    content: [{ toolResult: { toolUseId: "query_logs", content: [{ json: logs }] } },
      { toolResult: { toolUseId: "restart", content: [{ text: refusal }], status: "error" } }],
  });
  save("runs/bedrock.json", request, await bedrock.converse(request));
}
{
  const tool_calls = eachTool((name) => ({ id: name, type: "function", function: { name, arguments: JSON.stringify(args) } }));
  script({ id: "1", finish_reason: "TOOL_CALL", message: { role: "assistant", tool_calls } },
    { id: "2", finish_reason: "COMPLETE", message: { role: "assistant", content: [{ type: "text", text: answer }] } });
  const request = { model: "m", messages: [{ role: "user", content: prompt }] };
  request.messages.push((await cohere.chat(request)).message,
    { role: "tool", toolCallId: "query_logs", content: JSON.stringify(logs) }, { role: "tool", toolCallId: "restart", content: refusal });
  save("runs/cohere.json", request, await cohere.chat(request));
}
{
  scriptChat();
  const result = await ai.generateText({
    model: createOpenAI({ baseURL: url, apiKey: "none" }).chat("m"), prompt, stopWhen: ai.stepCountIs(2),
    tools: Object.fromEntries(eachTool((name, execute) => [name, ai.tool({ inputSchema: schema, execute })])),
  });
  save("runs/vercel-result.json", result);
  save("runs/vercel-messages.json", [{ role: "user", content: prompt }, ...result.response.messages]);

  const stream = ai.createUIMessageStream({
    execute({ writer }) {
      for (const { type, toolCallId, toolName, input, output, error } of result.steps[0].content) {
        const chunks = { "tool-call": "tool-input-available", "tool-result": "tool-output-available", "tool-error": "tool-output-error" };
        writer.write({ type: chunks[type], toolCallId, toolName, input, output, errorText: error?.message });
      }
      ["text-start", "text-delta", "text-end"].forEach((type) => writer.write({ type, id: "t", delta: result.text }));
    },
  });
  let reply;
  for await (reply of ai.readUIMessageStream({ stream }));
  save("runs/vercel-ui.json", [{ id: "u", role: "user", parts: [{ type: "text", text: prompt }] }, reply]);
}
{
  scriptResponses();
  agents.setTraceProcessors([]); // the default one sends spans to OpenAI
  agents.setDefaultOpenAIClient(openai);
  const agent = new agents.Agent({
    name: "ops", model: "m", tools: eachTool((name, execute) => agents.tool({ name, description: name, parameters: schema, execute })),
  });
  const result = await agents.run(agent, prompt);
  save("runs/agents-history.json", result.history);
  save("runs/agents-state.json", result.state);
}
{
  scriptChat();
  const agent = createReactAgent({
    llm: new ChatOpenAI({ model: "m", apiKey: "none", configuration: { baseURL: url } }),
    tools: eachTool((name, execute) => langChainTool(execute, { name, description: name, schema })),
  });
  const state = await agent.invoke({ messages: [new HumanMessage(prompt)] });
  save("runs/langchain-state.json", state);
  save("runs/langchain-stored.json", mapChatMessagesToStoredMessages(state.messages));
}
