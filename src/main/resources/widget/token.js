// Gets the caller's JWT from the shop's own endpoint. The JWT is kept only in memory.
import { ProblemError } from './problem.js';

const JWT_PATTERN = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const TIMEOUT_MILLIS = 10_000;

/** @param {string} url */
async function fetchToken(url) {
  const response = await fetch(url, { cache: 'no-store', signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.status >= 500) {
    throw new ProblemError({ code: 'issuer_unavailable', detail: `token-url returned HTTP ${response.status}.` });
  }
  const token = response.ok ? parseToken((await response.text()).trim()) : '';
  // A shop may redirect a signed-out user to its sign-in page, whose status is 200.
  if (!JWT_PATTERN.test(token)) throw new ProblemError({ code: 'unauthenticated', detail: 'token-url returned no JWT.' });
  return token;
}

/** @type {(body: string) => string} */
function parseToken(body) {
  if (!body.startsWith('{')) return body;
  const json = JSON.parse(body);
  return json.token ?? json.access_token ?? '';
}

/** @type {(token: string) => string} */
function parseSubject(token) {
  const payload = token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/');
  return JSON.parse(atob(payload)).sub;
}

export class TokenProvider {
  #getUrl;
  /** @type {string | null} */
  #token = null;

  /** @param {() => string | null} getUrl returns null if the service needs no token */
  constructor(getUrl) {
    this.#getUrl = getUrl;
  }

  /** The `sub` claim of the cached token, or null if there is none. */
  get subject() {
    return this.#token && parseSubject(this.#token);
  }

  async getToken() {
    const url = this.#getUrl();
    this.#token ??= url ? await fetchToken(url) : null;
    return this.#token;
  }

  discardToken() {
    this.#token = null;
  }
}
