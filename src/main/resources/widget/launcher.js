// The floating button, and the dialog that it opens.
/** @import { Messages } from './messages.js' */
import { createButton, createElement, updateChildren } from './dom.js';
import { createIcon } from './icons.js';

/** widget.css makes a modal dialog fill the screen. */
const SMALL_SCREEN_QUERY = '(width <= 520px), (height <= 480px)';

export class Launcher {
  dialog = createElement('dialog');

  /** @param {() => void} onOpen called after the button has opened the dialog */
  constructor(onOpen) {
    this.button = createButton('launcher', () => {
      this.open();
      onOpen();
    });
    this.button.ariaHasPopup = 'dialog';
    // The browser handles Escape only for a modal dialog.
    this.dialog.addEventListener('keydown', event => {
      if (event.key === 'Escape' && !event.isComposing) this.close();
    });
  }

  /** On a large screen the page stays usable beside the dialog. */
  open() {
    if (this.dialog.open) return;
    if (matchMedia(SMALL_SCREEN_QUERY).matches) this.dialog.showModal();
    else this.dialog.show();
  }

  close() {
    if (!this.dialog.open) return;
    this.dialog.close();
    this.button.focus();
  }

  /** @param {Messages} messages */
  render(messages) {
    updateChildren(this.button, createIcon('chat'), messages.format('open'));
    this.dialog.ariaLabel = messages.format('title');
  }
}
