// The user's actions. Each changes the state and reports the change. This module does not use the DOM.
/** @import { Answer, AnswerListener, ApiClient, Question } from './client.js' */
/** @import { Problem } from './problem.js' */
/** @import { Turn } from './state.js' */
import { toProblem } from './problem.js';
import { createState, loadState, saveState } from './state.js';

/**
 * @typedef {object} SessionHost
 * @property {() => string | undefined} getContext
 * @property {() => void} onChange
 * @property {(answer: Answer) => void} onAnswer
 *
 * @typedef {object} Notice the result of the last deletion, in conversations, or of a failed rating
 * @property {number} [deleted]
 * @property {number} [undeletable]
 * @property {number} [pending]
 * @property {Problem} [problem]
 */

const ENDED_CONVERSATION_CODES = ['conversation_not_found', 'conversation_expired'];

export class ChatSession {
  state = createState();
  /** @type {'idle' | 'restoring' | 'asking' | 'handingOff' | 'deleting'} */
  activity = 'idle';
  /** @type {Notice} */
  notice = {};
  #client;
  #host;
  #abortController = new AbortController();

  /**
   * @param {ApiClient} client
   * @param {SessionHost} host
   */
  constructor(client, host) {
    this.#client = client;
    this.#host = host;
  }

  get isBusy() {
    return this.activity !== 'idle';
  }

  /** The tokens of all conversations that have not been deleted. */
  get conversations() {
    const { earlierConversations, conversation } = this.state;
    return conversation ? [...earlierConversations, conversation] : earlierConversations;
  }

  /** Loads the saved state, unless its user has signed out or another user has signed in. */
  async restoreState() {
    if (this.isBusy) return;
    const { tokenProvider } = this.#client;
    const savedState = loadState();
    this.state = createState();
    this.activity = 'restoring';
    this.#host.onChange();
    tokenProvider.discardToken();
    const problem = savedState.subject ? await tokenProvider.getToken().then(() => null, toProblem) : null;
    if (savedState.subject === tokenProvider.subject) {
      this.state = { ...savedState, draft: this.state.draft || savedState.draft };
      for (const turn of this.state.turns) {
        if (turn.status === 'running') turn.status = 'stopped';
      }
    }
    this.activity = 'idle';
    // While the user is unknown because token-url is down, the saved state is hidden but not overwritten.
    if (!problem || problem.code === 'unauthenticated') saveState(this.state);
    this.#host.onChange();
  }

  /** @param {string} draft */
  setDraft(draft) {
    this.state.draft = draft;
    this.#publishChange();
  }

  /** @param {string} question */
  askQuestion(question) {
    return this.#runTurn(question, 'asking', (request, turn) =>
      this.#client.streamAnswer(request, this.#createListener(turn), this.#abortController.signal));
  }

  /** @param {string} question */
  requestHandoff(question) {
    return this.#runTurn(question, 'handingOff', request => this.#client.requestHandoff(request));
  }

  /** A handoff cannot be stopped, because the help desk may already have its ticket. */
  stopAnswer() {
    if (this.activity === 'asking') this.#abortController.abort();
  }

  /**
   * @param {Turn} turn
   * @param {boolean} helpful
   */
  async rateAnswer(turn, helpful) {
    if (!turn.traceId || turn.helpful === helpful) return;
    try {
      await this.#client.sendFeedback(turn.traceId, helpful);
      turn.helpful = helpful;
      this.notice = {};
    } catch (error) {
      this.notice = { problem: toProblem(error) };
    }
    this.#publishChange();
  }

  startConversation() {
    if (this.isBusy) return;
    this.#endConversation();
    this.state.turns = [];
    this.notice = {};
    this.#publishChange();
  }

  async deleteConversations() {
    if (this.isBusy) return;
    this.activity = 'deleting';
    this.#publishChange();
    const counts = { deleted: 0, undeletable: 0 };
    try {
      for (const token of this.conversations) {
        const outcome = await this.#deleteConversation(token);
        counts[outcome]++;
        this.#dropConversation(token);
      }
      this.state.turns = [];
      this.notice = counts;
    } catch (error) {
      this.notice = { ...counts, pending: this.conversations.length, problem: toProblem(error) };
    }
    this.activity = 'idle';
    this.#publishChange();
  }

  /**
   * @param {string} question
   * @param {'asking' | 'handingOff'} activity
   * @param {(request: Question, turn: Turn) => Promise<Answer>} sendRequest
   */
  async #runTurn(question, activity, sendRequest) {
    if (this.isBusy) return;
    const turn = this.#startTurn(question, activity);
    const request = { question, conversation: this.state.conversation ?? undefined, context: this.#host.getContext() };
    const startTime = performance.now();
    /** @type {Answer | undefined} */
    let answer;
    try {
      answer = await sendRequest(request, turn);
      this.#recordAnswer(turn, answer);
    } catch (error) {
      if (this.#abortController.signal.aborted) turn.status = 'stopped';
      else this.#recordFailure(turn, toProblem(error));
    }
    turn.seconds = (performance.now() - startTime) / 1000;
    this.activity = 'idle';
    this.#publishChange();
    if (answer) this.#host.onAnswer(answer);
  }

  /**
   * @param {string} question
   * @param {'asking' | 'handingOff'} activity
   */
  #startTurn(question, activity) {
    const { conversation, turns } = this.state;
    const followsOn = conversation ? turns.findLast(turn => turn.status === 'answered')?.question : undefined;
    /** @type {Turn} */
    const turn = { status: 'running', question, answer: '', lookups: [], isHandoff: activity === 'handingOff', followsOn };
    turns.push(turn);
    this.activity = activity;
    this.notice = {};
    this.#abortController = new AbortController();
    this.#publishChange();
    return turn;
  }

  /**
   * @param {Turn} turn
   * @returns {AnswerListener}
   */
  #createListener(turn) {
    /** @param {Partial<Turn>} changes */
    const updateTurn = changes => {
      Object.assign(turn, changes);
      this.#publishChange();
    };
    return {
      onLookup: lookup => updateTurn({ lookups: [...turn.lookups, lookup] }),
      onDelta: text => updateTurn({ answer: turn.answer + text }),
      onReset: () => updateTurn({ answer: '' }),
    };
  }

  /**
   * @param {Turn} turn
   * @param {Answer} answer
   */
  #recordAnswer(turn, { conversation, outcome, answer, lookups, model, usage, trace_id: traceId }) {
    this.state.conversation = conversation;
    Object.assign(turn, { status: 'answered', outcome, answer, lookups, model, usage, traceId });
  }

  /**
   * @param {Turn} turn
   * @param {Problem} problem
   */
  #recordFailure(turn, { lookups = turn.lookups, usage, ...problem }) {
    // After a refusal, the records that were streamed must be hidden. Any other failure leaves them valid.
    const records = problem.status === 422 ? [] : lookups.filter(lookup => lookup.result.found);
    Object.assign(turn, { status: 'failed', problem, answer: '', lookups: records, usage, traceId: problem.trace_id });
    this.state.draft ||= turn.question;
    if (ENDED_CONVERSATION_CODES.includes(problem.code ?? '')) {
      this.#endConversation();
      turn.followsOn = undefined;
    }
  }

  /**
   * Throws if a retry may succeed.
   * @param {string} token
   * @returns {Promise<'deleted' | 'undeletable'>}
   */
  async #deleteConversation(token) {
    try {
      await this.#client.forgetConversation(token);
      return 'deleted';
    } catch (error) {
      // The service no longer has the key that encrypted this token.
      if (toProblem(error).code === 'conversation_not_found') return 'undeletable';
      throw error;
    }
  }

  /** @param {string} token */
  #dropConversation(token) {
    this.state.earlierConversations = this.state.earlierConversations.filter(other => other !== token);
    if (this.state.conversation === token) this.state.conversation = null;
    saveState(this.state);
  }

  #endConversation() {
    this.state.earlierConversations = this.conversations;
    this.state.conversation = null;
  }

  /** A renewed token may be another user's, who must not see the previous user's turns. */
  #updateSubject() {
    const { subject } = this.#client.tokenProvider;
    if (!subject) return;
    if (this.state.subject && this.state.subject !== subject) {
      const turns = this.state.turns.slice(-1).filter(turn => turn.status !== 'answered');
      this.state = { ...createState(), draft: this.state.draft, turns };
    }
    this.state.subject = subject;
  }

  #publishChange() {
    if (this.activity !== 'restoring') {
      this.#updateSubject();
      saveState(this.state);
    }
    this.#host.onChange();
  }
}
