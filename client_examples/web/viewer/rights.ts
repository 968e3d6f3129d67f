import { type CameraInfo, type Client, type Kind, ParameterType, Role } from "../client";

/** What the server keeps a spectator's cameras behind, beyond the room's delay. */
const SPECTATOR_MARGIN_SECONDS = 0.1;

/** What the page's role may do. The server decides; this only keeps the page from offering more. */
export class Rights {
  readonly #client: Client;

  constructor(client: Client) {
    this.#client = client;
  }

  /** It may work the room's cameras, and a log's playback. */
  get operates(): boolean {
    return this.#client.role === Role.OPERATOR;
  }

  get spectates(): boolean {
    return this.#client.role === Role.SPECTATOR;
  }

  /** It is behind a delay or on a relay, where a moment more is not missed. */
  get watchesFromBehind(): boolean {
    return this.spectates && (this.#client.spectatorDelay > 0 || this.#client.relay);
  }

  get movesTargets(): boolean {
    return this.operates || this.#client.role === Role.FEEDER;
  }

  /** How many cameras it may make. */
  get cameras(): number {
    return this.operates ? Infinity : this.#client.spectatorCameras;
  }

  /** The least that any camera it is shown trails the room by. */
  get leastDelay(): number {
    const { spectatorDelay } = this.#client;
    return spectatorDelay > 0 ? spectatorDelay + SPECTATOR_MARGIN_SECONDS : 0;
  }

  mayChange({ own, recorded }: CameraInfo): boolean {
    return own || (this.operates && !recorded);
  }

  /** A spectator's camera cannot read other cameras. */
  mayUse({ parameters }: Kind): boolean {
    return this.operates || parameters.every(({ type }) => type !== ParameterType.CAMERA);
  }
}
