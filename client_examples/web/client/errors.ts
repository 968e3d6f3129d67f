import type { Error_Code, Error as ErrorMessage } from "./gen/camrig/v1/camrig_pb";

/** The server refused a message, which changed nothing, or it is ending the connection. */
export class ServerError extends Error {
  override readonly name = "ServerError";
  readonly code: Error_Code;
  /** The field or parameter at fault, or "". */
  readonly field: string;
  /** The name of the limit that was met, or "". */
  readonly limit: string;
  readonly closing: boolean;

  constructor(error: ErrorMessage) {
    super(error.message);
    this.code = error.code;
    this.field = error.field;
    this.limit = error.limit;
    this.closing = error.closing;
  }
}

/** A request got no reply, because there was no connection or it ended first. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
}
