// Reads the keyboard, so that typed text is never a command.
//
// In a field, every character is text. Outside one, a few letters move around, and any other
// character starts typing in the view's first field. No letter saves anything.

const SCROLLS = { ArrowDown: 0.15, ArrowUp: -0.15, PageDown: 0.85, PageUp: -0.85 };
/** Letters typed within this time of each other count as one word. */
const WORD_MILLISECONDS = 1000;

const TEXT_FIELDS = "textarea, input:not([type=checkbox])";
const CONTROLS = "button, summary, a, input, select, audio";
const COMMON_KEYS = { j: () => view.step(1), k: () => view.step(-1) };

const keyboard = {
  /** The letters just run as commands, their time, and the page's position before them. */
  word: null,
  /** Characters typed while the page was busy. */
  queue: [],
  /** Whether typing was dropped since the marker was last warned. */
  lost: false,
  /** A button that has the focus only because it was clicked must not act on a typed space. */
  clicked: false,

  press(event) {
    const { key, target } = event;
    if (key === "Tab") this.clicked = false;
    const dialog = document.querySelector("dialog[open]");
    const action = dialog ? this.inDialog(event, dialog) : this.onPage(event, target);
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  },

  inDialog({ key, target, repeat, ctrlKey, metaKey }, dialog) {
    if (key !== "Enter") return null;
    if (repeat) return () => {};
    if (ctrlKey || metaKey) return () => dialog.querySelector(".default").click();
    return target.matches("input") ? () => deductionEditor.onEnter(target) : null;
  },

  /** Returns the action for a key, or null to let the browser handle it. */
  onPage(event, target) {
    const { key, code, ctrlKey, altKey, metaKey, shiftKey } = event;
    const inField = target.matches(TEXT_FIELDS);
    const onControl = !inField && !this.clicked && target.matches(CONTROLS);
    const command = (action) => action && (() => this.command(action, event));
    // Some keyboards make characters with AltGr, which counts as Ctrl and Alt together.
    const control = metaKey || (ctrlKey && !altKey);

    if (key === "Enter") return onControl && !control ? null : command(this.enterAction(target, control));
    if (control && !inField && /^[zy]$/i.test(key)) {
      return command(/y/i.test(key) || shiftKey ? () => changes.redo() : () => changes.undo());
    }
    if (control) return null;
    if (key === "Escape") return () => this.leaveField();
    if (key in SCROLLS) return this.scrolls(target, onControl) && (() => scrollWork(SCROLLS[key]));
    if (altKey && !ctrlKey && !inField) {
      const action = view.altKeys[code] ?? commonAltKeys[code];
      if (action) return command(action);
    }
    // An accent or an input method needs a field, and then the browser does the rest.
    if (!inField && ["Dead", "Process"].includes(key)) this.startTyping();
    if (key === "Backspace" && this.queue.length > 0) return () => this.queue.pop();
    if ([...key].length > 1 || (altKey && !ctrlKey && key <= "~")) return null;
    if (busy) return () => event.repeat || this.queue.push(event);
    return inField || (onControl && key === " ") ? null : () => this.character(event);
  },

  command(action, { repeat }) {
    this.word = null;
    // This Enter is dropped, so the queued mark would merge with the next one.
    if (busy && this.queue.length > 0) this.lost = true;
    if (!repeat) act(action);
  },

  /** In a comment, Enter starts a new line. */
  enterAction(target, control) {
    if (target.matches("textarea") && !control) return null;
    if (target.matches(".line-comment textarea")) return () => lineComments.submit(target);
    if (target.matches(".line-chooser input")) return () => lineComments.choose(target);
    if (target.matches(TEXT_FIELDS) || control) return () => view.submit();
    return () => view.form && (view.form.hasUnseenDraft() ? focusField(view.form.value) : view.submit());
  },

  /** Whether the scroll keys are for the work, and not for the element that has the focus. */
  scrolls(target, onControl) {
    const own = target.matches("textarea, [type=number], .aside [tabindex]:not(button)");
    return !own && !(onControl && target.matches("select, audio"));
  },

  /** A character that was typed outside any field. */
  character({ key, timeStamp }) {
    const numbered = view.numberedKeys?.[this.word?.text.at(-1)];
    const word = numbered || timeStamp - this.word?.at < WORD_MILLISECONDS ? this.word : null;
    this.word = null;
    if (numbered && /[1-9]/.test(key)) return act(() => numbered(Number(key)));
    const action = view.keys[key] ?? COMMON_KEYS[key];
    if (action || view.numberedKeys?.[key]) {
      const from = word?.from ?? view.position();
      this.word = { text: (word?.text ?? "") + key, at: timeStamp, from };
      return action && act(action);
    }
    if (word && !(view.form && /[-+.\d]/.test(key))) return this.insertWord(word, key);
    if (key === "?") return byId("keys").showModal();
    if (key === " ") return scrollWork(SCROLLS.PageDown);
    if (this.startTyping()) this.insert(key);
  },

  /** The `j` of "just" was not a command, so go back and insert the whole word as text. */
  insertWord({ text, from }, key) {
    return act(async () => {
      if (JSON.stringify(from) !== JSON.stringify(view.position())) await view.open(from);
      if (this.startTyping()) this.insert(text + key);
    });
  },

  /** Overwrites a mark, or appends to a comment. False if the view shows no field. */
  startTyping() {
    const field = view.form?.value ?? view.comment;
    focusField(field);
    if (!view.form) field.selectionStart = field.value.length;
    return document.activeElement === field;
  },

  insert(text) {
    const field = document.activeElement;
    if (field.selectionStart === null) field.value += text;
    else field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  },

  /** Replays the queued characters, until one makes the page busy again. */
  replay() {
    while (!busy && this.queue.length > 0) {
      const event = this.queue.shift();
      if (document.activeElement.matches(TEXT_FIELDS)) this.insert(event.key);
      else if (!document.querySelector("dialog[open]")) this.character(event);
    }
  },

  leaveField() {
    document.activeElement.blur();
    view.pane.focus({ preventScroll: true });
  },

  checkLostKeys() {
    if (!this.lost) return;
    this.lost = false;
    throw new Error("Some keys were lost while the page was busy. Check the mark and save again.");
  },
};

function scrollWork(by) {
  for (const pane of document.querySelectorAll(".view:not([hidden]) section.pane")) {
    pane.scrollBy(0, by * pane.clientHeight);
  }
}

// Chromium's sound player captures every key, so a click must not leave the focus there.
addEventListener("focusin", ({ target }) => {
  if (target.matches("audio:hover")) setTimeout(() => keyboard.leaveField());
});
addEventListener("keydown", (event) => keyboard.press(event));
addEventListener("pointerdown", () => Object.assign(keyboard, { clicked: true, word: null }), {
  capture: true,
});
addEventListener("beforeinput", (event) => {
  if (!busy) return;
  event.preventDefault();
  keyboard.lost = true;
});
// The second click of a double click would act again, or on whatever is now under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, label, [type=checkbox]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
