// Routes, and reading a request's body.
import type { IncomingMessage } from "node:http";
import * as z from "zod/mini";

const LARGEST_BODY = 4 * 2 ** 20;

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface ApiRequest {
  /** The path's segment that stands where the route has `*`. */
  readonly name: string;
  body<Body>(schema: z.ZodMiniType<Body>): Body;
}

/** By method and path, as in `PUT /api/stacks/*`. A route returns bytes to stream, or a value to send as JSON. */
export type Routes = Readonly<Record<string, (request: ApiRequest) => unknown>>;

export const revisionSchema = z.object({ before: z.optional(z.string()), text: z.string() });

/** A body past the limit is read to its end and dropped, so that the sender gets the answer. */
export async function readBody(request: IncomingMessage): Promise<ApiRequest["body"]> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= LARGEST_BODY) chunks.push(chunk);
  }
  if (size > LARGEST_BODY) throw new HttpError(413, `The request is larger than ${LARGEST_BODY / 2 ** 20} MiB.`);
  return (schema) => {
    const { data, error } = schema.safeParse(parseJson(Buffer.concat(chunks).toString()));
    if (error) throw new HttpError(400, `The request has a wrong ${error.issues[0]?.path.join(".") || "body"}.`);
    return data;
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HttpError(400, `The request is not JSON (${(error as Error).message}).`);
  }
}
