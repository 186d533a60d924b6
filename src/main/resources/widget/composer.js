// The question field with its buttons. In handoff mode, it sends the text to a person instead of the model.
/** @import { PanelOptions } from './panel.js' */
/** @import { ChatSession } from './session.js' */
import { createButton, createElement, setLabel, updateChildren } from './dom.js';
import { createIcon } from './icons.js';

/** The length is displayed from this fraction of the limit. */
const LENGTH_WARNING_RATIO = 0.9;
/** Safari reports the Enter that selects an input method's candidate with this key code, and not as composing. */
const IME_KEY_CODE = 229;

/** @type {(text: string) => number} */
const countCodePoints = text => [...text].length;

export class Composer {
  #session;
  #isHandoffMode = false;
  /** @type {PanelOptions | undefined} */
  #options;
  #hint = createElement('p', { id: 'hint', class: 'hint' });
  #length = createElement('p', { id: 'length', class: 'length', role: 'status' });
  #input = createElement('textarea', { rows: '1', enterkeyhint: 'send', 'aria-describedby': 'hint length' });
  // Stop does not replace Send, because it would then receive the second click of a double click.
  #stopButton = createButton('icon stop', () => this.#session.stopAnswer(), createIcon('stop'));
  #sendButton = createButton('icon send', () => this.#submitDraft(), createIcon('send'));
  #handoffButton = createButton('handoff', () => this.#toggleHandoffMode());
  element = createElement('div', { class: 'composer' },
    this.#hint,
    this.#length,
    createElement('div', { class: 'field' }, this.#input, this.#stopButton, this.#sendButton),
    this.#handoffButton);

  /** @param {ChatSession} session */
  constructor(session) {
    this.#session = session;
    this.#input.addEventListener('input', () => session.setDraft(this.#input.value));
    this.#input.addEventListener('keydown', event => {
      if (event.key === 'Enter' && !event.shiftKey && !event.isComposing && event.keyCode !== IME_KEY_CODE) {
        event.preventDefault();
        this.#submitDraft();
      }
    });
  }

  focusInput() {
    this.#input.focus();
  }

  /** @param {PanelOptions} options */
  render(options) {
    this.#options = options;
    this.#isHandoffMode &&= options.hasHandoff;
    const { draft } = this.#session.state;
    if (this.#input.value !== draft) this.#input.value = draft;
    this.#input.placeholder = options.messages.format(this.#isHandoffMode ? 'handoffPlaceholder' : 'placeholder');
    this.#input.ariaLabel = this.#input.placeholder;
    updateChildren(this.#hint, this.#isHandoffMode && options.messages.format('handoffHint'));
    this.#renderLength(options);
    this.#renderButtons(options);
  }

  /** @param {PanelOptions} options */
  #renderLength({ messages, maxLength }) {
    const length = countCodePoints(this.#session.state.draft);
    const text = messages.format(this.#isTooLong() ? 'tooLong' : 'length', { length, limit: maxLength });
    updateChildren(this.#length, length >= LENGTH_WARNING_RATIO * maxLength && text);
    this.#length.classList.toggle('exceeded', this.#isTooLong());
  }

  /** @param {PanelOptions} options */
  #renderButtons({ messages, hasHandoff }) {
    const isAsking = this.#session.activity === 'asking';
    if (!isAsking && this.#stopButton.matches(':focus')) this.focusInput();
    this.#stopButton.hidden = !isAsking;
    setLabel(this.#stopButton, messages.format('stop'));
    setLabel(this.#sendButton, messages.format(this.#isHandoffMode ? 'handoffSend' : 'send'));
    // Unlike `disabled`, this lets the button keep the focus.
    this.#sendButton.ariaDisabled = String(!this.#canSubmit());
    this.#handoffButton.hidden = !hasHandoff;
    updateChildren(this.#handoffButton,
      createIcon(this.#isHandoffMode ? 'chat' : 'person'),
      messages.format(this.#isHandoffMode ? 'handoffCancel' : 'handoff'));
  }

  #isTooLong() {
    return countCodePoints(this.#session.state.draft) > (this.#options?.maxLength ?? Infinity);
  }

  #canSubmit() {
    const hasText = this.#session.state.draft.trim() !== '';
    return (hasText || this.#isHandoffMode) && !this.#isTooLong() && !this.#session.isBusy;
  }

  #toggleHandoffMode() {
    this.#isHandoffMode = !this.#isHandoffMode;
    if (this.#options) this.render(this.#options);
    this.focusInput();
  }

  async #submitDraft() {
    this.focusInput();
    if (!this.#options || !this.#canSubmit()) return;
    const text = this.#session.state.draft.trim();
    this.#session.setDraft('');
    if (!this.#isHandoffMode) {
      await this.#session.askQuestion(text);
      return;
    }
    await this.#session.requestHandoff(text || this.#options.messages.format('handoffQuestion'));
    // After a failure the draft is restored, and sending it again must retry the handoff.
    this.#isHandoffMode = this.#session.state.turns.at(-1)?.status === 'failed';
    this.render(this.#options);
  }
}
