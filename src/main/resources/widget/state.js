// The state that persists in sessionStorage, so that a conversation continues on the shop's next page.
/** @import { Lookup, Usage } from './client.js' */
/** @import { Problem } from './problem.js' */

/**
 * A question and its outcome. It is plain data, so it can be persisted and rendered again in another language.
 * @typedef {object} Turn
 * @property {'running' | 'answered' | 'stopped' | 'failed'} status
 * @property {string} question
 * @property {string} answer
 * @property {Lookup[]} lookups
 * @property {boolean} isHandoff whether the question was sent to a person
 * @property {string} [followsOn] the conversation's last answered question
 * @property {string} [outcome]
 * @property {string} [model]
 * @property {Usage} [usage]
 * @property {number} [seconds]
 * @property {string} [traceId]
 * @property {boolean} [helpful]
 * @property {Problem} [problem]
 *
 * @typedef {object} State
 * @property {string | null} subject the `sub` claim of the user whom the state belongs to
 * @property {string} draft
 * @property {Turn[]} turns
 * @property {string | null} conversation the token that a follow-up continues
 * @property {string[]} earlierConversations retained until they are deleted, which requires their tokens
 */

const STORAGE_KEY = `lookup-agent ${new URL('.', import.meta.url)}`;

/** @returns {State} */
export const createState = () => ({ subject: null, draft: '', turns: [], conversation: null, earlierConversations: [] });

/** @returns {State} */
export function loadState() {
  try {
    return { ...createState(), ...JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}') };
  } catch {
    return createState(); // Storage is disabled.
  }
}

/** @param {State} state */
export function saveState(state) {
  for (const candidate of [state, { ...state, turns: [] }]) {
    try {
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify(candidate));
      return;
    } catch {
      // Storage is full or disabled. The tokens matter most, so try without the turns.
    }
  }
}
