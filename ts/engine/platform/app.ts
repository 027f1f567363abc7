// The browser, inside the app's workers, where the scripts of helpers have known addresses.
import type { Helper } from "../helper.js";
import { asHelper } from "./asking.js";
import { startWorker } from "./web-worker.js";

export {
  disk,
  gunzip,
  loadAddon,
  nextTurn,
  processors,
  promptCollection,
  readAsset,
} from "./browser.js";

/** Each holds its own copy of the data. */
export const MOST_HELPERS: number = 8;

type Reply<Answer> = { answer: Answer } | { fault: Error };

export function startHelper<Question, Answer>(
  script: string,
  data: unknown,
): Helper<Question, Answer> {
  const worker = startWorker(new URL(script, import.meta.url));
  worker.postMessage(data);
  return asHelper(worker, (onAnswer, onFault) => {
    worker.onerror = (event): void => {
      event.preventDefault();
      onFault(new Error(`${script} could not be started.`));
    };
    worker.onmessage = ({ data: reply }: MessageEvent<Reply<Answer>>): void =>
      "fault" in reply ? onFault(reply.fault) : onAnswer(reply.answer);
  });
}

export function serveAsHelper<Data, Question, Answer>(
  begin: (data: Data) => Promise<(question: Question) => Answer | Promise<Answer>>,
): void {
  self.onmessage = (first: MessageEvent<Data>): void => {
    const ready = begin(first.data);
    self.onmessage = ({ data: question }: MessageEvent<Question>): void =>
      void ready
        .then((answer) => answer(question))
        .then(
          (answer) => self.postMessage({ answer } satisfies Reply<Answer>),
          (fault: Error) => self.postMessage({ fault } satisfies Reply<Answer>),
        );
  };
}
