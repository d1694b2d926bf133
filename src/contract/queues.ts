/** Runs the work for each key one piece at a time, in order of arrival. */
export class Queues {
  readonly #last = new Map<string, Promise<unknown>>();

  run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = Promise.allSettled([this.#last.get(key)]).then(work);
    this.#last.set(key, result);
    return result.finally(() => {
      if (this.#last.get(key) === result) this.#last.delete(key);
    });
  }
}
