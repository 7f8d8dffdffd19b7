// Writes citations/: a request and its response, with each kind of citation that a provider gives. All are honest.
import { anthropic, bedrock, cohere, cohereV1, gemini, knowledgeBase, openai } from "./clients.mjs";
import { candidate, completion, converse, message, outputText, response, save, script } from "./model.mjs";

const prompt = "How often does a sender retry?";
const blocks = ["The café's sender retries twice. ", "Then it gives up after 250 ms."];
const text = blocks.join("");
const quote = "it gives up after 250 ms";
const claim = `Voilà: the guide says "${quote}"`;
const page = "https://harbour.example/guide";
const pdf = Buffer.from("%PDF-1.7").toString("base64");

async function exchange(name, send, request, reply) {
  script(reply);
  save(`citations/${name}.json`, { request, response: await send(request) });
}

const claude = (name, content, citation, ...before) =>
  exchange(`anthropic-${name}`, (r) => anthropic.messages.create(r),
    { model: "m", max_tokens: 99, messages: [{ role: "user", content: [...content, { type: "text", text: prompt }] }] },
    message("end_turn", ...before, { type: "text", text: "In short, " }, { type: "text", text: "it soon stops.", citations: [citation] }));
const document = (source) => [{ type: "document", source, citations: { enabled: true } }];
const textBlocks = blocks.map((text) => ({ type: "text", text }));
const first = { document_index: 0, document_title: null, file_id: null };
await claude("char", document({ type: "text", media_type: "text/plain", data: text }),
  { type: "char_location", cited_text: blocks[1], ...first, start_char_index: 33, end_char_index: 63 });
await claude("block", document({ type: "content", content: textBlocks }),
  { type: "content_block_location", cited_text: text, ...first, start_block_index: 0, end_block_index: 2 });
await claude("page", document({ type: "base64", media_type: "application/pdf", data: pdf }),
  { type: "page_location", cited_text: blocks[1], ...first, start_page_number: 1, end_page_number: 2 });
await claude("search", [{ type: "search_result", source: page, title: "Guide", content: textBlocks }],
  { type: "search_result_location", cited_text: blocks[1], source: page, title: "Guide", search_result_index: 0, start_block_index: 1, end_block_index: 2 });
await claude("web", [], { type: "web_search_result_location", cited_text: blocks[1], url: page, title: "Guide", encrypted_index: "AA" },
  { type: "server_tool_use", id: "s1", name: "web_search", input: { query: "retry" } },
  { type: "web_search_tool_result", tool_use_id: "s1", content: [{ type: "web_search_result", url: page, title: "Guide", encrypted_content: "AA" }] });

const gpt = (name, ...output) => exchange(`openai-${name}`, (r) => openai.responses.create(r), { model: "m", input: prompt }, response(...output));
const search = { type: "file_search_call", id: "fs_1", status: "completed", queries: ["retry"] };
const fileCitation = outputText(`${claim}.`, [{ type: "file_citation", file_id: "file-A1", filename: "guide.md", index: claim.length }]);
await gpt("file", { ...search, results: [{ file_id: "file-A1", filename: "guide.md", score: 1, text }] }, fileCitation);
await gpt("file-unseen", { ...search, results: null }, fileCitation);
const linked = `${claim}. ([harbour.example](${page}?utm_source=openai))`;
const link = { url: `${page}?utm_source=openai`, title: "Guide", start_index: claim.length + 2, end_index: linked.length };
await gpt("url", { type: "web_search_call", id: "ws_1", status: "completed", action: { type: "search", query: "retry", sources: [{ type: "url", url: page }] } },
  outputText(linked, [{ type: "url_citation", ...link }]));
const chat = (name, reply) =>
  exchange(name, (r) => openai.chat.completions.create(r), { model: "m", messages: [{ role: "user", content: prompt }] }, reply);
await chat("openai-chat-url", completion({ content: linked, annotations: [{ type: "url_citation", url_citation: link }] }));
await chat("perplexity", completion({ content: "It retries twice.[1]" }, { citations: [page] }));

const grounded = (name, chunk) =>
  exchange(`gemini-${name}`, (r) => gemini.models.generateContent(r), { model: "m", contents: [{ role: "user", parts: [{ text: prompt }] }] },
    candidate([{ text: `${claim}.` }], {
      groundingChunks: [chunk], groundingSupports: [{ segment: { endIndex: Buffer.byteLength(claim), text: claim }, groundingChunkIndices: [0] }],
    }));
await grounded("chunk", { retrievedContext: { title: "Guide", text } });
await grounded("web", { web: { title: "harbour.example", uri: page } });
await exchange("gemini-interaction", (r) => gemini.interactions.create(r), { model: "m", input: prompt }, {
  id: "i1", object: "interaction", status: "completed",
  steps: [
    { type: "model_output", content: [{ type: "text", text: claim, annotations: [{ type: "url_citation", url: page, end_index: Buffer.byteLength(claim) }] }] },
    { type: "google_search_call", id: "g1", arguments: { queries: ["retry"] } },
    { type: "google_search_result", call_id: "g1", result: [{ search_suggestions: "<div></div>" }] },
  ],
});

const nova = (name, block, location) =>
  exchange(`bedrock-${name}`, (r) => bedrock.converse(r), { modelId: "m", messages: [{ role: "user", content: [block, { text: prompt }] }] },
    converse("end_turn", { citationsContent: { content: [{ text: "It soon stops." }], citations: [{ sourceContent: [{ text: blocks[1] }], location }] } }));
const named = (format, source) => ({ document: { name: "guide", format, source, citations: { enabled: true } } });
const content = blocks.map((text) => ({ text }));
await nova("char", named("txt", { text }), { documentChar: { documentIndex: 0, start: 33, end: 63 } });
await nova("chunk", named("txt", { content }), { documentChunk: { documentIndex: 0, start: 1, end: 2 } });
await nova("page", named("pdf", { bytes: Buffer.from("%PDF-1.7") }), { documentPage: { documentIndex: 0, start: 1, end: 2 } });
await nova("search", { searchResult: { source: page, title: "Guide", content } }, { searchResultLocation: { searchResultIndex: 0, start: 1, end: 2 } });
await nova("web", { text: "Search the web." }, { web: { url: page, domain: "harbour.example" } });
await exchange("bedrock-knowledge", (r) => knowledgeBase.retrieveAndGenerate(r), { input: { text: prompt } }, {
  sessionId: "k1", output: { text: `${claim}.` },
  citations: [{
    generatedResponsePart: { textResponsePart: { text: claim, span: { start: 0, end: claim.length } } },
    retrievedReferences: [{ content: { text }, location: { type: "S3", s3Location: { uri: "s3://harbour/guide.md" } } }],
  }],
});

const span = { start: claim.indexOf(quote), end: claim.length - 1, text: quote };
await exchange("cohere", (r) => cohere.chat(r), { model: "m", messages: [{ role: "user", content: prompt }], documents: [{ id: "guide", data: { text } }] }, {
  id: "1", finish_reason: "COMPLETE",
  message: { role: "assistant", content: [{ type: "text", text: `${claim}.` }], citations: [{ ...span, sources: [{ type: "document", id: "guide", document: { id: "guide", text } }] }] },
});
await exchange("cohere-v1", (r) => cohereV1.chat(r), { message: prompt, documents: [{ id: "guide", text }] },
  { text: `${claim}.`, generation_id: "1", citations: [{ ...span, document_ids: ["guide"] }], documents: [{ id: "guide", text }] });
