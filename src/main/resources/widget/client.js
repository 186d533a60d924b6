// The service's HTTP API. docs/api.md describes the requests and responses.
/** @import { TokenProvider } from './token.js' */
import { ProblemError } from './problem.js';

/**
 * @typedef {{ tool: string, arguments: Record<string, unknown>, result: Record<string, unknown> }} Lookup
 * @typedef {{ model_calls: number, input_tokens: number, output_tokens: number }} Usage
 * @typedef {{ question: string, conversation?: string, context?: string }} Question
 *
 * @typedef {object} Answer
 * @property {string} outcome
 * @property {string} answer
 * @property {Lookup[]} lookups
 * @property {string} conversation
 * @property {string} model
 * @property {Usage} usage
 * @property {string} [trace_id]
 *
 * @typedef {object} AnswerListener
 * @property {(lookup: Lookup) => void} onLookup
 * @property {(text: string) => void} onDelta
 * @property {() => void} onReset
 */

/**
 * EventSource can only GET. Each event of this API is a name and one line of data, so a small parser is enough.
 * @param {Response} response
 */
async function* readEvents(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const frames = (buffer + chunk.value).split('\n\n');
    buffer = frames.pop() ?? '';
    for (const frame of frames) {
      const event = /^event: ?(\w+)\ndata: ?(.*)$/s.exec(frame); // A heartbeat does not match.
      if (event) yield { name: event[1], data: JSON.parse(event[2]) };
    }
  }
}

/** Each method throws a {@link ProblemError} for an error response. */
export class ApiClient {
  #serviceUrl;

  /**
   * @param {URL} serviceUrl
   * @param {TokenProvider} tokenProvider
   */
  constructor(serviceUrl, tokenProvider) {
    this.#serviceUrl = serviceUrl;
    this.tokenProvider = tokenProvider;
  }

  /**
   * @param {Question} question
   * @param {AnswerListener} listener
   * @param {AbortSignal} signal
   * @returns {Promise<Answer>}
   */
  async streamAnswer(question, listener, signal) {
    const response = await this.#post('v1/answers', question, 'text/event-stream', signal);
    for await (const { name, data } of readEvents(response)) {
      if (name === 'lookup') listener.onLookup(data);
      if (name === 'delta') listener.onDelta(data.text);
      if (name === 'reset') listener.onReset();
      if (name === 'error') throw new ProblemError(data);
      if (name === 'answer') return data;
    }
    throw new Error('The stream ended without an answer event.');
  }

  /**
   * @param {Question} question
   * @returns {Promise<Answer>}
   */
  async requestHandoff(question) {
    const response = await this.#post('v1/handoff', question);
    return response.json();
  }

  /**
   * @param {string} traceId
   * @param {boolean} helpful
   */
  async sendFeedback(traceId, helpful) {
    await this.#post('v1/feedback', { trace_id: traceId, helpful });
  }

  /** @param {string} conversation a conversation token */
  async forgetConversation(conversation) {
    await this.#post('v1/conversations/forget', { conversation });
  }

  /**
   * @param {string} path
   * @param {object} body
   * @param {string} accept
   * @param {AbortSignal} [signal]
   */
  async #post(path, body, accept = 'application/json', signal) {
    const sendRequest = async () => {
      const token = await this.tokenProvider.getToken();
      const headers = new Headers({ 'Content-Type': 'application/json', Accept: accept });
      if (token) headers.set('Authorization', `Bearer ${token}`);
      return fetch(new URL(path, this.#serviceUrl), { method: 'POST', headers, body: JSON.stringify(body), signal });
    };
    let response = await sendRequest();
    if (response.status === 401) {
      this.tokenProvider.discardToken();
      response = await sendRequest();
    }
    if (response.ok) return response;
    // A proxy's error page is not JSON.
    const { status } = response;
    throw new ProblemError(await response.json().catch(() => ({ status, detail: `HTTP ${status}` })));
  }
}
