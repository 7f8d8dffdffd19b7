// A scripted model on loopback. It gives the replies that it is handed, whatever it is asked.
import { createServer } from "node:http";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const replies = [];
const server = createServer((request, response) =>
  request.resume().on("end", () => response.setHeader("content-type", "application/json").end(JSON.stringify(replies.shift()))));
await new Promise((listening) => server.listen(0, "127.0.0.1", listening).unref());

export const url = `http://127.0.0.1:${server.address().port}`;
export const script = (...next) => replies.push(...next);

// save writes each value on a line, as a program that logs its runs would.
export function save(name, ...values) {
  const steady = (key, value) => (key === "headers" || key === "sdkHttpResponse" ? undefined : value);
  mkdirSync(dirname(name), { recursive: true });
  writeFileSync(name, values.map((value) => JSON.stringify(value, steady) + "\n").join(""));
}

// These wrap what the model says in each provider's reply.
export const completion = (message, beside) => ({
  id: `c${replies.length}${message.content?.length}`, object: "chat.completion", created: 1, model: "m", ...beside,
  choices: [{ index: 0, finish_reason: message.tool_calls ? "tool_calls" : "stop", message: { role: "assistant", content: null, ...message } }],
});
export const response = (...output) => ({
  id: "resp_1", object: "response", created_at: 1, model: "m", status: "completed", output, usage: { input_tokens: 1, output_tokens: 1 },
});
export const outputText = (text, annotations = []) => ({
  type: "message", id: "msg_1", role: "assistant", status: "completed", content: [{ type: "output_text", text, annotations }],
});
export const message = (stop_reason, ...content) => ({ id: "msg_1", type: "message", role: "assistant", model: "m", stop_reason, content });
export const candidate = (parts, groundingMetadata) => ({
  candidates: [{ content: { role: "model", parts }, finishReason: "STOP", groundingMetadata }],
});
export const converse = (stopReason, ...content) => ({ output: { message: { role: "assistant", content } }, stopReason });
