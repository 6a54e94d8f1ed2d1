// Saves, undoes and redoes, and shows the result that the server reports.

const UNDO_STEPS = 200;

const changes = {
  /** Each step has the ids that it stored, where it happened, and what it was about. */
  undoable: tab.get("undoable") ?? [],
  redoable: tab.get("redoable") ?? [],

  /** Saves `mark` on each answer. Once it is on disk, resolves to whether there is no conflict. */
  async save(bases, mark, position = view.position()) {
    const entry = ({ student, item, work, seen }) => ({ student, item, work, seen, ...mark });
    const report = await post("marks", bases.map(entry));
    this.record(report, position);
    const withdrawn = mark.marks === null && !mark.comment;
    if (report.conflicts > 0) {
      this.warn("Saved, but another marker disagrees. Enter the final mark.", report);
    } else if (withdrawn) {
      this.announce("Withdrawn", report);
    } else {
      const [{ item, now }] = report.changes;
      const noun = item.startsWith("line:") ? "comment" : now;
      const saved = item.startsWith("copied:") ? now : `${noun} saved`;
      showStatus(`${this.subject(report.changes)}: ${saved}.${this.pairNotes(report)}`);
    }
    return report.conflicts === 0;
  },

  record({ ids, changes: entries }, position, deduction = false) {
    this.undoable.push({ ids, position, deduction, about: entries.slice(0, 2), size: entries.length });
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
    if (!step) return showStatus(`There is nothing to ${verb}.`);
    const report = await post("undo", step.ids);
    from.pop();
    if (report.ids.length > 0) to.push({ ...step, ids: report.ids });
    this.show();
    const skipped = report.skipped.map((it) => `${this.subject([it])} stays at ${it.now}.`);
    if (report.ids.length === 0) {
      const why = report.edited_since ? "the deduction was edited" : "it was marked";
      this.warn(`Nothing was ${done.toLowerCase()}: ${why} again since.`, report, skipped);
    } else if (skipped.length > 0) {
      this.warn(`Partly ${done.toLowerCase()}: some were marked again since.`, report, skipped);
    } else if (step.deduction) {
      this.listChanged(`${done}: the change to a deduction.`, report);
    } else {
      this.announce(done, report);
    }
    await openView(step.position);
  },

  /** Reports success only if no other marker's mark remains. */
  announce(done, report) {
    const entries = report.changes;
    if (report.conflicts > 0) {
      this.warn(`${done}, but there is a conflict. Enter the final mark.`, report);
    } else if (entries.some((change) => change.others)) {
      this.warn("Your change was removed, but another marker's mark still applies.", report);
    } else if (entries.length === 1 || this.isPair(entries)) {
      showStatus(`${done}. ${this.line(entries[0])}${this.pairNotes(report)}`);
    } else {
      showStatus(`${done} for ${plural(entries.length, "student")}.`, { details: this.lines(report) });
    }
  },

  /** For an edit of a deduction: lists everyone whose mark it changed. */
  listChanged(summary, report) {
    const changed = report.changes.filter(({ before, now }) => before !== now);
    const details = this.lines({ changes: changed });
    showStatus(`${summary} ${plural(changed.length, "mark")} changed.`, { details });
  },

  warn(summary, report, more = []) {
    const lines = [...more, ...this.lines(report)];
    if (lines.length === 1) showStatus(`${summary} ${lines[0]}`, { warning: true });
    else showStatus(summary, { details: lines, warning: true });
  },

  lines({ changes: entries }) {
    const shown = this.isPair(entries) ? entries.slice(0, 1) : entries;
    return session.sorted(shown, (change) => change.student).map((change) => this.line(change));
  },

  line(change) {
    const { before, now } = change;
    const what = before === now ? `still ${now}` : `from ${before} to ${now}`;
    return `${this.subject([change])}: ${what}.`;
  },

  isPair(entries) {
    return entries[0]?.item.startsWith("copied:");
  },

  /** The totals after a decision on a pair, and any penalty that another pair still causes. */
  pairNotes({ changes: entries }) {
    if (!this.isPair(entries)) return "";
    const note = ({ student, total, other_penalty: penalty }) => {
      const why = penalty ? ", with a penalty for another pair" : "";
      return ` The total of ${session.name(student)} is ${total}${why}.`;
    };
    return entries.map(note).join("");
  },

  /** The student and item that a list of changes is about. */
  subject(entries, size = entries.length) {
    const [{ student, item }] = entries;
    const name = session.name(student);
    if (this.isPair(entries)) return `${name} and ${session.name(item.slice("copied:".length))}`;
    if (item.startsWith("line:")) return `${name}, ${describePlace(item)}`;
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
