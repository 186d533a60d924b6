// Renders a turn: the question, its records, the answer, and the rating buttons.
/** @import { Lookup } from './client.js' */
/** @import { Messages } from './messages.js' */
/** @import { PanelOptions } from './panel.js' */
/** @import { Turn } from './state.js' */
import { getTitle, renderCard } from './cards.js';
import { createButton, createElement, setLabel, updateChildren } from './dom.js';
import { isHelpSearch, renderHelpSections } from './help.js';
import { createIcon } from './icons.js';
import { linkifyText } from './links.js';

/** A date or an id, which a browser would otherwise break at a hyphen. */
const HYPHENATED_LITERAL = /(\b\w{1,8}(?:-\d{2,8}){1,2}\b)/;

/** @type {(text: string) => (Node | string)[]} */
const preventLiteralBreaks = text => text.split(HYPHENATED_LITERAL)
  .map((part, index) => index % 2 === 1 ? createElement('span', { class: 'literal' }, part) : part);

/** @type {(answer: string) => (Node | string)[]} */
const renderAnswer = answer => linkifyText(answer).flatMap(part => typeof part === 'string' ? preventLiteralBreaks(part) : part);

/** @type {(lookup: Lookup) => string} */
const getLookupKey = lookup => JSON.stringify([lookup.tool, lookup.arguments, lookup.result]);

/**
 * The service repeats the last answer's lookups for a follow-up. A record that the question names is not a repeat.
 * @type {(lookup: Lookup, question: string, previousTurn: Turn | undefined) => boolean}
 */
function isRepeat(lookup, question, previousTurn) {
  const isNamed = Object.values(lookup.arguments)
    .some(argument => typeof argument === 'string' && question.toLowerCase().includes(argument.toLowerCase()));
  return !isNamed && (previousTurn?.lookups ?? []).map(getLookupKey).includes(getLookupKey(lookup));
}

/** @type {(turn: Turn, messages: Messages) => string} */
function formatError({ problem, lookups }, messages) {
  if (!problem) return '';
  return messages.joinSentences(messages.formatProblem(problem), lookups.length > 0 && messages.format('recordsAvailable'));
}

/** @type {(turn: Turn, messages: Messages) => string} */
function formatNote({ status, followsOn }, messages) {
  if (status === 'running') return messages.format('waiting');
  if (status !== 'stopped') return '';
  const question = followsOn?.replace(/^(.{60}).+/su, '$1…');
  return messages.joinSentences(messages.format('stopped'), question && messages.format('followsOn', { question }));
}

/** @type {(turn: Turn, messages: Messages) => string} */
function formatDiagnostics({ status, lookups, model, usage, seconds = 0, problem, traceId }, messages) {
  if (status === 'running') return '';
  const usageText = usage && messages.format('usage', {
    count: usage.model_calls,
    tokens: usage.input_tokens + usage.output_tokens,
    seconds: seconds.toFixed(1),
  });
  const toolNames = [...new Set(lookups.map(lookup => lookup.tool))];
  const problemParts = problem ? [problem.code, problem.detail, traceId && `trace_id ${traceId}`] : [];
  return [model, ...toolNames, usageText, ...problemParts].filter(Boolean).join(' · ');
}

/**
 * Returns the text that a screen reader announces: complete answers only, and not each delta or card.
 * @type {(turn: Turn, messages: Messages) => string}
 */
export const formatAnnouncement = (turn, messages) =>
  turn.status === 'answered' ? turn.answer : formatError(turn, messages) || formatNote(turn, messages);

export class TurnView {
  #question = createElement('p', { class: 'question' });
  #repeatedSummary = createElement('summary');
  #repeatedCards = createElement('div', { class: 'cards' });
  #repeated = createElement('details', { class: 'repeated' }, this.#repeatedSummary, this.#repeatedCards);
  #cards = createElement('div', { class: 'cards' });
  #answer = createElement('p', { class: 'answer' });
  #help = createElement('div', { class: 'help' });
  #error = createElement('p', { class: 'error' });
  #note = createElement('p', { class: 'note' });
  #diagnostics = createElement('p', { class: 'diagnostics' });
  #helpfulButton;
  #unhelpfulButton;
  #feedbackStatus = createElement('span', { role: 'status' });
  #feedback;

  /**
   * @param {Turn} turn
   * @param {(helpful: boolean) => void} onRate
   */
  constructor(turn, onRate) {
    this.turn = turn;
    this.#helpfulButton = createButton('icon helpful', () => onRate(true), createIcon('thumb'));
    this.#unhelpfulButton = createButton('icon unhelpful', () => onRate(false), createIcon('thumb'));
    this.#feedback = createElement('div', { class: 'feedback' }, this.#helpfulButton, this.#unhelpfulButton, this.#feedbackStatus);
    this.element = createElement('article', {},
      this.#question, this.#repeated, this.#cards, this.#answer, this.#help, this.#error, this.#note,
      createElement('div', { class: 'turn-footer' }, this.#feedback, this.#diagnostics));
  }

  /**
   * @param {Turn | undefined} previousTurn the last answered turn before this one
   * @param {PanelOptions} options
   */
  render(previousTurn, { messages, hasDiagnostics }) {
    const { turn } = this;
    this.element.dataset.status = turn.status;
    updateChildren(this.#question, turn.question);
    this.#renderLookups(previousTurn, messages);
    updateChildren(this.#answer, ...renderAnswer(turn.answer));
    updateChildren(this.#error, formatError(turn, messages));
    updateChildren(this.#note, formatNote(turn, messages));
    updateChildren(this.#diagnostics, hasDiagnostics && formatDiagnostics(turn, messages));
    this.#renderFeedback(messages);
  }

  /**
   * @param {Turn | undefined} previousTurn
   * @param {Messages} messages
   */
  #renderLookups(previousTurn, messages) {
    const { lookups, question, status } = this.turn;
    const records = lookups.filter(lookup => !isHelpSearch(lookup));
    // A repeated record is collapsed, unless it is all that the turn found or there is no answer to read instead.
    const foundCount = lookups.filter(lookup => lookup.result.found).length;
    const showsRepeats = status === 'failed' || (status === 'answered' && foundCount === 1);
    const collapsed = showsRepeats ? [] : records.filter(lookup => isRepeat(lookup, question, previousTurn));
    const expanded = records.filter(lookup => !collapsed.includes(lookup));
    const titles = collapsed.map(lookup => getTitle(lookup, messages)).join(', ');

    this.#repeated.hidden = collapsed.length === 0;
    updateChildren(this.#repeatedSummary, messages.format('repeated', { titles }));
    updateChildren(this.#repeatedCards, ...collapsed.map(lookup => renderCard(lookup, messages)));
    updateChildren(this.#cards, ...expanded.map(lookup => renderCard(lookup, messages)));
    updateChildren(this.#help, renderHelpSections(lookups.filter(isHelpSearch), messages));
  }

  /** @param {Messages} messages */
  #renderFeedback(messages) {
    const { outcome, traceId, helpful } = this.turn;
    this.#feedback.hidden = outcome !== 'answered' || !traceId;
    setLabel(this.#helpfulButton, messages.format('helpful'));
    setLabel(this.#unhelpfulButton, messages.format('unhelpful'));
    this.#helpfulButton.ariaPressed = String(helpful === true);
    this.#unhelpfulButton.ariaPressed = String(helpful === false);
    updateChildren(this.#feedbackStatus, helpful !== undefined && messages.format('feedbackSent'));
  }
}
