// Saves, undoes and redoes, and says what the server reports as the result.

const UNDO_STEPS = 200;

const changes = {
  /** Each step has the ids that it stored, where it was made, and what it was about. */
  undoable: tab.get("undoable") ?? [],
  redoable: tab.get("redoable") ?? [],

  /** Gives one ruling on each basis. Resolves, once it is on disk, to whether nobody disagrees. */
  async save(bases, ruling, position = view.position()) {
    const report = await post(
      "marks",
      bases.map(({ student, item, work, seen }) => ({ student, item, work, seen, ...ruling })),
    );
    this.record(report, position);
    const withdrawn = ruling.marks === null && !ruling.comment;
    if (report.conflicts > 0) {
      this.warn("Saved, but another marker disagrees. Enter the mark that should stand.", report);
    } else if (withdrawn) {
      this.announce("Withdrawn", report);
    } else {
      const [{ item, now }] = report.changes;
      const noun = item.startsWith("line:") ? "comment" : now;
      const saved = item.startsWith("copied:") ? now : `${noun} saved`;
      tell(`${this.subject(report.changes)}: ${saved}.${this.pairNotes(report)}`);
    }
    return report.conflicts === 0;
  },

  record({ ids, changes: made }, position, deduction = false) {
    this.undoable.push({ ids, position, deduction, about: made.slice(0, 2), size: made.length });
    this.undoable.splice(0, this.undoable.length - UNDO_STEPS);
    this.redoable.length = 0;
    this.show();
  },

  undo() {
    return this.reverse(this.undoable, this.redoable, "undo", "Undone");
  },

  redo() {
    return this.reverse(this.redoable, this.undoable, "redo", "Redone");
  },

  async reverse(from, to, verb, done) {
    const step = from.at(-1);
    if (!step) return tell(`There is nothing to ${verb}.`);
    const report = await post("undo", step.ids);
    from.pop();
    if (report.ids.length > 0) to.push({ ...step, ids: report.ids });
    this.show();
    const left = report.skipped.map((it) => `${this.subject([it])} stays at ${it.now}.`);
    if (report.ids.length === 0) {
      const why = report.edited_since ? "the deduction was edited" : "it was marked";
      this.warn(`Nothing was ${done.toLowerCase()}: ${why} again since.`, report, left);
    } else if (left.length > 0) {
      this.warn(`${done} only in part: some were marked again since.`, report, left);
    } else if (step.deduction) {
      this.list(`${done}: the change to a deduction.`, report);
    } else {
      this.announce(done, report);
    }
    await openView(step.position);
  },

  /** Reports success only if no other marker's mark is left standing. */
  announce(done, report) {
    const made = report.changes;
    if (report.conflicts > 0) {
      this.warn(`${done}, but there is a conflict. Enter the mark that should stand.`, report);
    } else if (made.some((change) => change.others)) {
      this.warn("Your change is gone, but another marker's mark still stands.", report);
    } else if (made.length === 1 || this.isPair(made)) {
      tell(`${done}. ${this.line(made[0])}${this.pairNotes(report)}`);
    } else {
      tell(`${done} for ${plural(made.length, "student")}.`, { details: this.lines(report) });
    }
  },

  /** For an edit of a deduction: lists everyone whose mark it moved. */
  list(lead, report) {
    const moved = report.changes.filter(({ before, now }) => before !== now);
    const details = this.lines({ changes: moved });
    tell(`${lead} ${plural(moved.length, "mark")} changed.`, { details });
  },

  warn(lead, report, more = []) {
    const lines = [...more, ...this.lines(report)];
    if (lines.length === 1) tell(`${lead} ${lines[0]}`, { warning: true });
    else tell(lead, { details: lines, warning: true });
  },

  lines({ changes: made }) {
    const shown = this.isPair(made) ? made.slice(0, 1) : made;
    return session.sorted(shown, (change) => change.student).map((change) => this.line(change));
  },

  line(change) {
    const { before, now } = change;
    const what = before === now ? `still ${now}` : `from ${before} to ${now}`;
    return `${this.subject([change])}: ${what}.`;
  },

  isPair(made) {
    return made[0]?.item.startsWith("copied:");
  },

  /** The totals after a ruling on a pair, and any penalty that another pair still causes. */
  pairNotes({ changes: made }) {
    if (!this.isPair(made)) return "";
    const note = ({ student, total, other_penalty: penalty }) => {
      const why = penalty ? ", with a penalty for another pair" : "";
      return ` The total of ${session.name(student)} is ${total}${why}.`;
    };
    return made.map(note).join("");
  },

  /** Whom and what a list of changes is about. */
  subject(made, size = made.length) {
    const [{ student, item }] = made;
    const name = session.name(student);
    if (this.isPair(made)) return `${name} and ${session.name(item.slice("copied:".length))}`;
    if (item.startsWith("line:")) return `${name}, line ${item.split(":")[2]}`;
    return `${size > 1 ? plural(size, "student") : name}, ${session.item(item)?.title ?? item}`;
  },

  show() {
    for (const [id, steps] of Object.entries({ undo: this.undoable, redo: this.redoable })) {
      const step = steps.at(-1);
      const about = step && (step.deduction ? "A deduction" : this.subject(step.about, step.size));
      Object.assign(byId(id), { disabled: !step, title: about ?? "" });
      tab.set(`${id}able`, steps);
    }
  },
};

byId("undo").onclick = () => act(() => changes.undo());
byId("redo").onclick = () => act(() => changes.redo());
