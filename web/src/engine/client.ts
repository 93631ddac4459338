/** The page's side of the worker. */
import type { Failure, Reply, Request, Service } from "./messages";
import type { SandboxService } from "./sandbox/messages";

export class EngineError extends Error {
  constructor(
    readonly failure: Failure,
    message: string,
  ) {
    super(message);
  }
}

type Call<Method> = Extract<Method, (...args: never) => unknown>;

/** `S` is the service that the worker was given by `serve`. */
export class Engine<S = Service & SandboxService> {
  private readonly waiting: ((reply: Reply) => void)[] = [];
  /** A worker whose script has failed answers nothing, so every call from then on gets this. */
  private broken?: Reply;

  constructor(
    private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  ) {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => this.waiting.shift()?.(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      // A script that did not load gives a bare event.
      this.broken = { failure: event.message ? "other" : "download", message: event.message };
      for (const answer of this.waiting.splice(0)) answer(this.broken);
    };
  }

  async call<Method extends keyof S & string>(
    method: Method,
    ...args: Parameters<Call<S[Method]>>
  ): Promise<ReturnType<Call<S[Method]>>> {
    this.worker.postMessage({ method, args } satisfies Request);
    const reply = this.broken ?? (await new Promise<Reply>((resolve) => this.waiting.push(resolve)));
    if ("failure" in reply) throw new EngineError(reply.failure, reply.message);
    return reply.value as ReturnType<Call<S[Method]>>;
  }

  /** Gives the worker's memory back. Calls that are waiting are never answered. */
  close(): void {
    this.worker.terminate();
  }
}
