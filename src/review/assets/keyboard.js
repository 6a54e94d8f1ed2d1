// Reads the keyboard, so that typed text is never a command.
//
// In a field, every character is text. Outside one, a few letters move around, and any other
// character starts typing in the view's first field. No letter stores anything.

const SCROLLS = { ArrowDown: 0.15, ArrowUp: -0.15, PageDown: 0.85, PageUp: -0.85 };
/** Letters that follow one another this closely are one word. */
const WORD_MILLISECONDS = 1000;

const TEXT_FIELDS = "textarea, input:not([type=checkbox])";
const CONTROLS = "button, summary, a, input, select, audio";

const keyboard = {
  /** The letters that have just been taken as commands, when, and where the page was before. */
  word: null,
  /** Characters that came while the page was busy. */
  waiting: [],
  /** Whether typing was dropped since the marker was last told so. */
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

  /** What a key does, or nothing to leave it to the browser. */
  onPage(event, target) {
    const { key, code, ctrlKey, altKey, metaKey, shiftKey } = event;
    const inField = target.matches(TEXT_FIELDS);
    const onControl = !inField && !this.clicked && target.matches(CONTROLS);
    const command = (action) => action && (() => this.command(action, event));
    // Some keyboards make characters with AltGr, which counts as Ctrl and Alt together.
    const control = metaKey || (ctrlKey && !altKey);

    if (key === "Enter") return onControl && !control ? null : command(this.enter(target, control));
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
    if (key === "Backspace" && this.waiting.length > 0) return () => this.waiting.pop();
    if ([...key].length > 1 || (altKey && !ctrlKey && key <= "~")) return null;
    if (busy) return () => event.repeat || this.waiting.push(event);
    return inField || (onControl && key === " ") ? null : () => this.character(event);
  },

  command(action, { repeat }) {
    this.word = null;
    // Without its Enter, the mark before would run into the one after.
    if (busy && this.waiting.length > 0) this.lost = true;
    if (!repeat) act(action);
  },

  /** In a comment, Enter starts a new line. */
  enter(target, control) {
    if (target.matches("textarea") && !control) return null;
    if (target.matches(".line-comment textarea")) return () => lineComments.submit(target);
    if (target.matches(".line-chooser input")) return () => lineComments.choose(target);
    if (target.matches(TEXT_FIELDS) || control) return () => view.submit();
    return () => view.form && (view.form.awaitsLook() ? enter(view.form.value) : view.submit());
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
    if (view.keys[key] || view.numberedKeys?.[key]) {
      const from = word?.from ?? view.position();
      this.word = { text: (word?.text ?? "") + key, at: timeStamp, from };
      return view.keys[key] && act(view.keys[key]);
    }
    if (word && !(view.form && /[-+.\d]/.test(key))) return this.takeAsText(word, key);
    if (key === "?") return byId("keys").showModal();
    if (key === " ") return scrollWork(SCROLLS.PageDown);
    if (this.startTyping()) this.insert(key);
  },

  /** The `j` of "just" was no command after all, so the page goes back and takes the whole word. */
  takeAsText({ text, from }, key) {
    return act(async () => {
      if (JSON.stringify(from) !== JSON.stringify(view.position())) await view.open(from);
      if (this.startTyping()) this.insert(text + key);
    });
  },

  /** A mark is overwritten, and a comment is added to. False if the view shows no field. */
  startTyping() {
    const field = view.form?.value ?? view.comment;
    enter(field);
    if (!view.form) field.selectionStart = field.value.length;
    return document.activeElement === field;
  },

  insert(text) {
    const field = document.activeElement;
    if (field.selectionStart === null) field.value += text;
    else field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  },

  /** Hands the page the characters that had to wait, until one makes it busy again. */
  replay() {
    while (!busy && this.waiting.length > 0) {
      const event = this.waiting.shift();
      if (document.activeElement.matches(TEXT_FIELDS)) this.insert(event.key);
      else if (!document.querySelector("dialog[open]")) this.character(event);
    }
  },

  leaveField() {
    document.activeElement.blur();
    view.pane.focus({ preventScroll: true });
  },

  refuseLostKeys() {
    if (!this.lost) return;
    this.lost = false;
    throw new Error("Some keys came while the page was busy. Check the mark, and save it again.");
  },
};

function scrollWork(by) {
  for (const pane of document.querySelectorAll(".view:not([hidden]) section.pane")) {
    pane.scrollBy(0, by * pane.clientHeight);
  }
}

// Chromium's sound player keeps every key to itself, so a click must not leave the focus there.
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
// The second click of a double click would act again, or on whatever has come under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, label, [type=checkbox]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
