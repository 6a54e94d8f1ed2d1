// A mark and its comment, which are kept as a draft until they are saved.

class MarkForm {
  /** The key of the draft. */
  key = null;
  /** What is in force, and on which work. */
  given = null;
  work = null;
  /** Whether the marker has changed the form since it was filled. */
  touched = false;
  /** The draft was typed for other work than is on screen. */
  outdated = false;

  /** `picker` adds deductions to the form. `changed` hears whether there is a draft. */
  constructor(name, changed, picker) {
    this.value = byId(`${name}-value`);
    this.comment = byId(`${name}-comment`);
    this.notice = byId(`${name}-draft`);
    Object.assign(this, { changed, picker });
    this.value.oninput = () => {
      picker?.explain(this.value.value);
      this.keep();
    };
    this.comment.oninput = () => this.keep();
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
    this.notice.hidden = drafts.get(key) === null;
    this.changed(!this.notice.hidden);
  }

  isChanged() {
    const { marks, comment, deductions = [] } = this.given ?? {};
    return (
      this.value.value.trim() !== (marks ?? "") ||
      this.comment.value.trim() !== (comment ?? "") ||
      String(this.picker?.chosen.toSorted() ?? "") !== String(deductions.toSorted())
    );
  }

  keep() {
    if (!this.key) return;
    this.touched = true;
    const typed = { marks: this.value.value, comment: this.comment.value, work: this.work };
    const draft = this.isChanged() ? { ...typed, ...this.picker?.draft() } : null;
    drafts.set(this.key, draft);
    this.notice.hidden = draft === null;
    this.changed(draft !== null);
  }

  /** Fills in a mark, and leaves the saving to the marker. */
  put(marks) {
    this.value.value = marks;
    this.value.oninput();
  }

  /** Enter outside the form must not save a draft that the marker may have forgotten. */
  awaitsLook() {
    return !this.notice.hidden && !this.touched;
  }

  /** What to save. `reasonWanted` is the error for an empty comment, if it needs one. */
  ruling(item, reasonWanted) {
    keyboard.refuseLostKeys();
    const [marks, comment] = [this.value.value.trim(), this.comment.value.trim()];
    if (this.outdated) {
      this.outdated = false;
      throw new Error("The work has changed since you typed this. Look at it, and save again.");
    }
    if (!/^[-+]?[\d./ ]+$/.test(marks)) {
      enter(this.value);
      const why = marks ? `“${marks}” is not a number. ` : "";
      throw new Error(`${why}Give a mark: ${item.scale}.`);
    }
    if (reasonWanted && !comment && !this.picker?.chosen.length) {
      this.comment.focus();
      throw new Error(`${reasonWanted} Then press Ctrl+Enter.`);
    }
    return { marks, comment, ...this.picker?.ruling() };
  }

  /** Resolves as `changes.save` does. The draft goes only once the mark is on disk. */
  async save(bases, ruling) {
    const agreed = await changes.save(bases, ruling).catch((error) => {
      enter(this.value);
      throw error;
    });
    drafts.set(this.key, null);
    this.notice.hidden = true;
    this.changed(false);
    return agreed;
  }
}
