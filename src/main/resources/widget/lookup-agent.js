// The <lookup-agent> custom element: its attributes, methods and events. docs/widget.md describes them.
import { ApiClient } from './client.js';
import { createElement } from './dom.js';
import { Launcher } from './launcher.js';
import { Messages } from './messages.js';
import { Panel } from './panel.js';
import { ChatSession } from './session.js';
import { TokenProvider } from './token.js';

const SERVICE_URL = new URL('..', import.meta.url);
const DEFAULT_MAX_LENGTH = 2000;
const MAX_CONTEXT_LENGTH = 200;

/** A constructed style sheet needs no `style-src` in the page's policy, and applies before the first paint. */
async function loadStyleSheet() {
  const response = await fetch(new URL('widget.css', import.meta.url));
  if (!response.ok) throw new Error(`Loading ${response.url} failed with HTTP ${response.status}.`);
  return new CSSStyleSheet().replace(await response.text());
}

const styleSheet = await loadStyleSheet();

class LookupAgentElement extends HTMLElement {
  static observedAttributes = ['diagnostics', 'handoff', 'launcher', 'max-length', 'messages', 'suggestions'];

  #session = new ChatSession(
    new ApiClient(SERVICE_URL, new TokenProvider(() => this.getAttribute('token-url'))),
    {
      getContext: () => this.#getContext(),
      onChange: () => this.#panel.render(),
      onAnswer: answer => this.dispatchEvent(new CustomEvent('lookup-agent-answer', { detail: answer, bubbles: true })),
    });
  #panel = new Panel(this.#session, () => this.close());
  #launcher = new Launcher(() => this.#panel.focusInput());
  #root = createElement('div', { class: 'root' });
  #languageObserver = new MutationObserver(() => this.#applyAttributes());
  #connection = new AbortController();

  constructor() {
    super();
    const shadowRoot = this.attachShadow({ mode: 'open' });
    shadowRoot.adoptedStyleSheets = [styleSheet];
    shadowRoot.append(this.#root);
  }

  connectedCallback() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.#languageObserver.observe(document.documentElement, { attributeFilter: ['lang'], subtree: true });
    window.addEventListener('pagehide', () => this.#session.stopAnswer(), { signal });
    // A page from the back/forward cache has stale state, and another user may have signed in.
    window.addEventListener('pageshow', event => event.persisted && this.#session.restoreState(), { signal });
    this.#applyAttributes();
    this.#session.restoreState();
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#languageObserver.disconnect();
    this.#session.stopAnswer();
  }

  attributeChangedCallback() {
    if (this.isConnected) this.#applyAttributes();
  }

  /** Opens a launcher's dialog, and focuses the question field. */
  open() {
    if (this.hasAttribute('launcher')) this.#launcher.open();
    this.#panel.focusInput();
  }

  /** Closes a launcher's dialog. */
  close() {
    this.#launcher.close();
  }

  /**
   * Opens the widget and asks a question, unless a request is in progress.
   * @param {string} question
   */
  ask(question) {
    this.open();
    return this.#session.askQuestion(question);
  }

  #getContext() {
    const codePoints = [...this.getAttribute('context')?.trim() ?? ''];
    return codePoints.slice(0, MAX_CONTEXT_LENGTH).join('') || undefined;
  }

  #applyAttributes() {
    const messages = new Messages(this.closest('[lang]')?.getAttribute('lang') ?? '', this.getAttribute('messages'));
    const isLauncher = this.hasAttribute('launcher');
    const panelParent = isLauncher ? this.#launcher.dialog : this.#root;
    if (this.#panel.element.parentNode !== panelParent) {
      this.#launcher.close();
      this.#root.replaceChildren(...isLauncher ? [this.#launcher.button, this.#launcher.dialog] : []);
      panelParent.append(this.#panel.element);
    }
    this.#root.lang = messages.language;
    this.#launcher.render(messages);
    this.#panel.configure({
      messages,
      isClosable: isLauncher,
      hasHandoff: this.hasAttribute('handoff'),
      hasDiagnostics: this.hasAttribute('diagnostics'),
      maxLength: Number(this.getAttribute('max-length')) || DEFAULT_MAX_LENGTH,
      suggestions: (this.getAttribute('suggestions') ?? '').split('|').map(text => text.trim()).filter(Boolean),
    });
  }
}

if (!customElements.get('lookup-agent')) customElements.define('lookup-agent', LookupAgentElement);
