const Aggregate = AggregateError;

/** The standard's `Promise.any`. The engine's rejects with an empty message. */
export const { any } = {
  any(this: PromiseConstructor, values: Iterable<unknown>): Promise<unknown> {
    const { promise, resolve, reject } = withResolvers.call(this);
    const errors: unknown[] = [];
    let pending = 1;
    const countRejection = (): void => {
      if (--pending === 0) reject(new Aggregate(errors, 'All promises were rejected'));
    };
    try {
      const toPromise = this.resolve;
      if (typeof toPromise !== 'function') throw new TypeError('Promise resolve or reject function is not callable');
      for (const value of values) {
        const index = errors.push(undefined) - 1;
        let isCounted = false;
        pending += 1;
        Reflect.apply(toPromise, this, [value]).then(resolve, (error: unknown) => {
          if (isCounted) return;
          isCounted = true;
          errors[index] = error;
          countRejection();
        });
      }
      countRejection();
    } catch (error) {
      reject(error);
    }
    return promise;
  },
};

const { withResolvers } = Promise;
