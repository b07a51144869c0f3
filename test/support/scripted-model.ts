// Models on loopback that speak OpenAI's chat completions, say what a test tells them to, and record each request.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface ToolCall {
  tool: string;
  input: object;
  id?: string;
}

export interface ModelRequest {
  model: string;
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string } }[];
  [field: string]: unknown;
}

/** Text, one tool call, several at once, or an HTTP error. */
type Answer = string | ToolCall | ToolCall[] | { status: number };
export type Reply = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

export const call = (tool: string, input: object): ToolCall => ({ tool, input });
export const bash = (command: string) => call("bash", { command });
export const httpError = (status: number): Reply => ({ status });
export const hang: Reply = () => new Promise(() => {});

export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  readonly #replies: Reply[] = [];

  /** @param fallback The reply once the script has run out. */
  constructor(public fallback: Reply) {}

  /** Queues replies, one for each coming request. */
  script(...replies: Reply[]) {
    this.#replies.push(...replies);
  }

  async answer(request: ModelRequest) {
    this.requests.push(request);
    const reply = this.#replies.shift() ?? this.fallback;
    return typeof reply === "function" ? reply(request) : reply;
  }
}

function toolCallDelta({ tool, input, id = randomUUID() }: ToolCall, index: number) {
  return { index, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
}

function send(response: ServerResponse, answer: Answer) {
  if (typeof answer === "object" && "status" in answer) {
    response.writeHead(answer.status).end(JSON.stringify({ error: { message: "scripted failure" } }));
    return;
  }
  const choice =
    typeof answer === "string"
      ? { delta: { content: answer }, finish_reason: "stop" }
      : { delta: { tool_calls: [answer].flat().map(toolCallDelta) }, finish_reason: "tool_calls" };
  const chunk = { choices: [{ index: 0, ...choice }], usage: { prompt_tokens: 10, completion_tokens: 5 } };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}

/** Serves the models until the test ends, and returns their provider entry for Pi's `models.json`. */
export async function serveModels(models: Record<string, ScriptedModel>) {
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as ModelRequest;
    send(response, (await models[body.model]?.answer(body)) ?? { status: 404 });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    api: "openai-completions",
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    apiKey: "unused",
    models: Object.keys(models).map((id) => ({ id, reasoning: true })),
  };
}
