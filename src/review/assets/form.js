// A mark and its comment, which are kept as a draft until they are saved.

class MarkForm {
  /** The key of the draft. */
  key = null;
  /** The saved mark, and the digest of the work on screen. */
  given = null;
  work = null;
  /** Whether the marker has changed the form since it was filled. */
  touched = false;
  /** The draft was typed for an earlier version of the work. */
  outdated = false;

  /** `picker` adds deductions to the form. `onDraftChange` is called with whether there is a draft. */
  constructor(name, onDraftChange, picker) {
    this.value = byId(`${name}-value`);
    this.comment = byId(`${name}-comment`);
    this.notice = byId(`${name}-draft`);
    Object.assign(this, { onDraftChange, picker });
    this.value.oninput = () => {
      picker?.inferAdjustment(this.value.value);
      this.saveDraft();
    };
    this.comment.oninput = () => this.saveDraft();
    this.notice.querySelector("button").onclick = () =>
      act(() => {
        drafts.set(this.key, null);
        this.show(this.key, this.given, this.work);
      });
  }

  show(key, given, work = null) {
    Object.assign(this, { key, given, work, touched: false });
    const draft = drafts.get(key);
    this.outdated = draft !== null && draft.work !== work;
    const shown = draft ?? given ?? {};
    setValue(this.value, this.picker?.restore(shown) ?? shown.marks ?? "");
    setValue(this.comment, shown.comment ?? "");
    if (!this.isChanged()) drafts.set(key, null);
    this.showDraftState();
  }

  showDraftState() {
    this.notice.hidden = drafts.get(this.key) === null;
    this.onDraftChange(!this.notice.hidden);
  }

  isChanged() {
    const { marks, comment, deductions = [] } = this.given ?? {};
    return (
      this.value.value.trim() !== (marks ?? "") ||
      this.comment.value.trim() !== (comment ?? "") ||
      String(this.picker?.chosen.toSorted() ?? "") !== String(deductions.toSorted())
    );
  }

  saveDraft() {
    if (!this.key) return;
    this.touched = true;
    const typed = { marks: this.value.value, comment: this.comment.value, work: this.work };
    drafts.set(this.key, this.isChanged() ? { ...typed, ...this.picker?.draft() } : null);
    this.showDraftState();
  }

  /** Fills in a mark without saving it. */
  setMarks(marks) {
    this.value.value = marks;
    this.value.oninput();
  }

  /** Enter outside the form must not save a draft that the marker may have forgotten. */
  hasUnseenDraft() {
    return !this.notice.hidden && !this.touched;
  }

  /** Validates and returns the mark. If `reasonError` is given, a comment is required. */
  toMark(item, reasonError) {
    keyboard.checkLostKeys();
    const [marks, comment] = [this.value.value.trim(), this.comment.value.trim()];
    if (this.outdated) {
      this.outdated = false;
      throw new Error("The work has changed since you typed this. Check it, then save again.");
    }
    if (!/^[-+]?[\d./ ]+$/.test(marks)) {
      focusField(this.value);
      const why = marks ? `“${marks}” is not a number. ` : "";
      throw new Error(`${why}Enter a mark: ${item.scale}.`);
    }
    if (reasonError && !comment && !this.picker?.chosen.length) {
      this.comment.focus();
      throw new Error(`${reasonError} Then press Ctrl+Enter.`);
    }
    return { marks, comment, ...this.picker?.toMark() };
  }

  /** Resolves as `changes.save` does. The draft is removed only after the mark is on disk. */
  async save(bases, mark) {
    const agreed = await changes.save(bases, mark).catch((error) => {
      focusField(this.value);
      throw error;
    });
    drafts.set(this.key, null);
    this.showDraftState();
    return agreed;
  }
}
