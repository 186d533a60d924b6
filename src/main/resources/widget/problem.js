/** @import { Lookup, Usage } from './client.js' */

/**
 * An RFC 9457 problem from the service. The widget adds the code `network` for a request that got no complete response.
 * @typedef {object} Problem
 * @property {string} [code]
 * @property {number} [status]
 * @property {string} [detail]
 * @property {string} [trace_id]
 * @property {Lookup[]} [lookups]
 * @property {Usage} [usage]
 */

/** An error response, or a stream's error event. */
export class ProblemError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** @type {(error: unknown) => Problem} */
export const toProblem = error => error instanceof ProblemError ? error.problem : { code: 'network' };
