// The chat panel: the header with its actions, the transcript, notices, and the composer.
/** @import { Messages } from './messages.js' */
/** @import { ChatSession } from './session.js' */
/** @import { Turn } from './state.js' */
import { Composer } from './composer.js';
import { createButton, createElement, setLabel, updateChildren } from './dom.js';
import { createIcon } from './icons.js';
import { Transcript } from './transcript.js';
import { formatAnnouncement } from './turn.js';

/**
 * @typedef {object} PanelOptions
 * @property {Messages} messages
 * @property {boolean} isClosable
 * @property {boolean} hasHandoff
 * @property {boolean} hasDiagnostics
 * @property {number} maxLength
 * @property {string[]} suggestions
 */

/** @type {(session: ChatSession, messages: Messages) => string} */
function formatNotice({ activity, notice }, messages) {
  if (activity === 'deleting') return messages.format('deleting');
  /** @param {'deleted' | 'undeletable' | 'pending'} outcome */
  const formatCount = outcome => notice[outcome] ? messages.format(outcome, { count: notice[outcome] }) : '';
  return messages.joinSentences(
    formatCount('deleted'),
    formatCount('undeletable'),
    formatCount('pending'),
    notice.problem && messages.formatProblem(notice.problem));
}

export class Panel {
  #session;
  /** @type {PanelOptions | undefined} */
  #options;
  /** @type {Turn | undefined} */
  #announcedTurn;
  #heading = createElement('div', { class: 'heading' });
  #newButton = createButton('icon new', () => this.#session.startConversation(), createIcon('plus'));
  #deleteButton = createButton('icon delete', () => this.#session.deleteConversations(), createIcon('trash'));
  #closeButton;
  #transcript;
  #notice = createElement('p', { class: 'notice', role: 'status' });
  #announcement = createElement('p', { class: 'announcement', role: 'status' });
  #composer;

  /**
   * @param {ChatSession} session
   * @param {() => void} onClose
   */
  constructor(session, onClose) {
    this.#session = session;
    this.#closeButton = createButton('icon close', onClose, createIcon('close'));
    this.#composer = new Composer(session);
    this.#transcript = new Transcript(session, question => {
      // The pressed button may be hidden next. Focusing the field instead would open a phone's keyboard over the answer.
      this.#transcript.element.focus({ preventScroll: true });
      session.askQuestion(question);
    });
    const header = createElement('div', { class: 'header' },
      createElement('span', { class: 'avatar' }, createIcon('chat')),
      this.#heading, this.#newButton, this.#deleteButton, this.#closeButton);
    this.element = createElement('section', { class: 'panel' },
      header, this.#transcript.element, this.#notice, this.#composer.element, this.#announcement);
  }

  /** @param {PanelOptions} options */
  configure(options) {
    this.#options = options;
    this.render();
  }

  focusInput() {
    this.#composer.focusInput();
  }

  render() {
    if (!this.#options) return;
    const { messages } = this.#options;
    const { notice } = this.#session;
    this.element.ariaLabel = messages.format('title');
    this.#renderHeader(this.#options);
    updateChildren(this.#notice, formatNotice(this.#session, messages));
    this.#notice.classList.toggle('warning', Boolean(notice.undeletable || notice.problem));
    this.#composer.render(this.#options);
    this.#transcript.render(this.#options);
    this.#renderAnnouncement(messages);
  }

  /** @param {PanelOptions} options */
  #renderHeader({ messages, isClosable }) {
    const { state, conversations, isBusy } = this.#session;
    updateChildren(this.#heading,
      createElement('h2', {}, messages.format('title')),
      createElement('p', {}, messages.format('subtitle')));
    setLabel(this.#newButton, messages.format('newConversation'));
    setLabel(this.#deleteButton, messages.format('delete', { count: conversations.length }));
    setLabel(this.#closeButton, messages.format('close'));
    this.#newButton.ariaDisabled = String(isBusy);
    this.#deleteButton.ariaDisabled = String(isBusy);
    this.#setVisible(this.#newButton, state.turns.length > 0 || state.conversation !== null);
    this.#setVisible(this.#deleteButton, conversations.length > 0);
    this.#setVisible(this.#closeButton, isClosable);
  }

  /**
   * @param {HTMLElement} button
   * @param {boolean} isVisible
   */
  #setVisible(button, isVisible) {
    if (!isVisible && button.matches(':focus')) this.#composer.focusInput();
    button.hidden = !isVisible;
  }

  /**
   * Announces only a turn that ran on this page, and not one that was restored.
   * @param {Messages} messages
   */
  #renderAnnouncement(messages) {
    const lastTurn = this.#session.state.turns.at(-1);
    if (lastTurn?.status === 'running') this.#announcedTurn = lastTurn;
    updateChildren(this.#announcement, lastTurn && lastTurn === this.#announcedTurn && formatAnnouncement(lastTurn, messages));
  }
}
