// Each provider's own client, pointed at the scripted model.
import Anthropic from "@anthropic-ai/sdk";
import { BedrockAgentRuntime } from "@aws-sdk/client-bedrock-agent-runtime";
import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { CohereClient, CohereClientV2 } from "cohere-ai";
import OpenAI from "openai";
import { url } from "./model.mjs";

const aws = {
  endpoint: url, region: "local", defaultsMode: "standard", requestHandler: new NodeHttpHandler(),
  credentials: { accessKeyId: "none", secretAccessKey: "none" },
};
export const anthropic = new Anthropic({ baseURL: url, apiKey: "none" });
export const bedrock = new BedrockRuntime(aws);
export const knowledgeBase = new BedrockAgentRuntime(aws);
export const cohere = new CohereClientV2({ environment: url, token: "none" });
export const cohereV1 = new CohereClient({ environment: url, token: "none" });
export const gemini = new GoogleGenAI({ apiKey: "none", httpOptions: { baseUrl: url } });
export const openai = new OpenAI({ baseURL: url, apiKey: "none" });
