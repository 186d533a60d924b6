// The scrolling area: the welcome text with its suggestions, or the turns.
/** @import { PanelOptions } from './panel.js' */
/** @import { ChatSession } from './session.js' */
import { createElement, updateChildren } from './dom.js';
import { TurnView } from './turn.js';

const AUTO_SCROLL_MARGIN_PIXELS = 40;

export class Transcript {
  #session;
  #welcome = createElement('div', { class: 'welcome' });
  #turnList = createElement('div', { class: 'turns' });
  /** @type {TurnView[]} */
  #turnViews = [];
  #isAtEnd = true;
  // The panel announces each complete answer, so the log itself is not a live region.
  element = createElement('div', { class: 'transcript', role: 'log', 'aria-live': 'off', tabindex: '0' },
    this.#welcome, this.#turnList);

  /**
   * @param {ChatSession} session
   * @param {(question: string) => void} onAsk called for a suggestion or a row of a list
   */
  constructor(session, onAsk) {
    this.#session = session;
    this.element.addEventListener('click', event => {
      const question = /** @type {Element} */ (event.target).closest('[data-question]')?.getAttribute('data-question');
      if (question) onAsk(question);
    });
    this.element.addEventListener('scroll', () => {
      const { scrollHeight, scrollTop, clientHeight } = this.element;
      this.#isAtEnd = scrollHeight - scrollTop - clientHeight < AUTO_SCROLL_MARGIN_PIXELS;
    });
    // The size changes when the dialog opens, the composer grows, or a phone shows its keyboard.
    new ResizeObserver(() => this.#followEnd()).observe(this.element);
  }

  /** @param {PanelOptions} options */
  render(options) {
    const hasNewTurn = this.#session.state.turns.at(-1) !== this.#turnViews.at(-1)?.turn;
    this.#isAtEnd ||= hasNewTurn;
    this.element.ariaLabel = options.messages.format('transcript');
    this.#renderWelcome(options);
    this.#renderTurns(options);
    this.#followEnd();
  }

  /** Keeps the end of the newest turn in view, unless the user has scrolled away from it. */
  #followEnd() {
    if (this.#isAtEnd && this.#turnViews.length > 0) this.element.scrollTop = this.element.scrollHeight;
  }

  /** @param {PanelOptions} options */
  #renderWelcome({ messages, suggestions }) {
    const buttons = suggestions.map(question =>
      createElement('button', { type: 'button', 'data-question': question }, question));
    this.#welcome.hidden = this.#session.state.turns.length > 0 || this.#session.activity === 'restoring';
    updateChildren(this.#welcome,
      createElement('h3', {}, messages.format('welcome')),
      createElement('p', {}, messages.format('intro')),
      createElement('div', { class: 'suggestions' }, ...buttons));
  }

  /** @param {PanelOptions} options */
  #renderTurns(options) {
    const { turns } = this.#session.state;
    if (this.#turnViews.some((view, index) => view.turn !== turns[index])) {
      this.#turnViews = [];
      this.#turnList.replaceChildren();
      this.element.scrollTop = 0;
    }
    for (const turn of turns.slice(this.#turnViews.length)) {
      const view = new TurnView(turn, helpful => this.#session.rateAnswer(turn, helpful));
      this.#turnViews.push(view);
      this.#turnList.append(view.element);
    }
    let previousTurn;
    for (const view of this.#turnViews) {
      view.render(previousTurn, options);
      if (view.turn.status === 'answered') previousTurn = view.turn;
    }
  }
}
