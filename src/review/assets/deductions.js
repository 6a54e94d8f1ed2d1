// Reusable deductions: applying them to the answer on screen, and editing them.

/** The server shows a mark to six places. */
const rounded = (number) => Number(number.toFixed(6));

/** Reads a mark as the server does: `4/5` is 4 where the best mark is 5, and else a fraction. */
function parseMark(text, best) {
  const [numerator, denominator] = text.split("/").map((part) => (part.trim() ? Number(part) : NaN));
  return [undefined, best].includes(denominator) ? numerator : numerator / denominator;
}

const deductions = {
  item: null,
  list: [],
  /** The keys of the applied deductions, and the versions that the mark was computed from. */
  chosen: [],
  versions: [],
  /** What the marker adds to the result of the deductions. */
  adjustment: 0,
  /** The automatic mark on this answer, if there is one. */
  automatic: null,

  setList(item, list) {
    const same = item.id === this.item?.id && JSON.stringify(list) === JSON.stringify(this.list);
    Object.assign(this, { item, list });
    if (same) return;
    byId("deductions-part").hidden = !item.takes_deductions;
    byId("deductions").replaceChildren(...list.map((deduction) => this.row(deduction)));
    this.showChosen();
  },

  row(deduction) {
    const { key, number, amount, text, disputed } = deduction;
    const cost = disputed ? "conflict" : amount ? `−${rounded(amount)}` : "0";
    const toggle = listRow(text, cost, disputed ? "wait" : "bad", () => this.toggle(key));
    if (number < 10) toggle.prepend(element("kbd", {}, `d ${number}`));
    Object.assign(toggle, { tabIndex: 0, className: "toggle", value: key });
    const edit = button("Edit", () => deductionEditor.open(key), { ariaLabel: `Edit: ${text}` });
    return element("div", { className: "deduction list" }, toggle, edit);
  },

  showChosen() {
    for (const toggle of byId("deductions").querySelectorAll(".toggle")) {
      toggle.ariaPressed = this.chosen.includes(toggle.value);
    }
    const adjusted = this.chosen.length > 0 && rounded(this.adjustment) !== 0;
    const sign = this.adjustment > 0 ? "+" : "−";
    byId("adjustment").hidden = !adjusted;
    byId("adjustment").textContent =
      `${sign}${rounded(Math.abs(this.adjustment))} for this answer only`;
  },

  applied() {
    return this.list.filter(({ key }) => this.chosen.includes(key));
  },

  cost() {
    return rounded(this.applied().reduce((sum, { amount }) => sum + amount, 0));
  },

  range() {
    return [this.item.worst, this.item.best].map((bound) => parseMark(bound));
  },

  marks() {
    const [worst, best] = this.range();
    this.versions = this.applied().flatMap(({ seen }) => seen);
    return rounded(Math.min(Math.max(best - this.cost() + this.adjustment, worst), best));
  },

  /** Sets the adjustment to the difference between a typed mark and the deductions. */
  inferAdjustment(text) {
    const best = this.range()[1];
    const typed = parseMark(text, best);
    this.adjustment = 0;
    if (this.marks() !== rounded(typed) && Number.isFinite(typed)) {
      this.adjustment = typed - (best - this.cost());
    }
    this.showChosen();
  },

  /** Shows a stored mark or a draft. Returns the mark, recomputed if a cost has been edited. */
  restore({ marks, deductions: keys = [], adjustment, cost }) {
    this.chosen = keys.filter((key) => this.list.some((it) => it.key === key));
    const edited = cost !== undefined && cost !== this.cost();
    this.adjustment = adjustment;
    const shown = edited ? String(this.marks()) : (marks ?? "");
    this.inferAdjustment(shown);
    return shown;
  },

  toggle(key) {
    if (!answers.basis) return;
    // Deductions start from the automatic mark, so that applying one never raises it.
    const best = this.range()[1];
    if (this.chosen.length === 0) this.adjustment = (this.automatic ?? best) - best;
    const others = this.chosen.filter((it) => it !== key);
    this.chosen = others.length < this.chosen.length ? others : [...others, key];
    answers.form.value.value = this.marks();
    answers.form.saveDraft();
    this.showChosen();
  },

  pick(number) {
    const deduction = this.list.find((it) => it.number === number);
    if (deduction) this.toggle(deduction.key);
  },

  draft() {
    return { deductions: this.chosen, adjustment: this.adjustment, cost: this.cost() };
  },

  toMark() {
    return { deductions: this.chosen, versions: this.versions };
  },
};

const deductionEditor = {
  dialog: byId("deduction"),
  cost: byId("deduction-cost"),
  text: byId("deduction-text"),
  /** The deduction being edited; undefined for a new one. */
  edited: undefined,

  draftKey() {
    return ["deduction", deductions.item.id, this.edited?.key ?? ""];
  },

  open(key) {
    if (!deductions.item.takes_deductions) answers.rejectKey("This item takes no deductions.");
    this.describe(key);
    const { cost = "", text = "" } = drafts.get(this.draftKey()) ?? this.edited ?? {};
    [this.cost.value, this.text.value] = [cost, text];
    this.dialog.showModal();
    focusField(this.cost);
  },

  describe(key) {
    this.edited = deductions.list.find((it) => it.key === key);
    const { cost, text, uses } = this.edited ?? {};
    byId("deduction-title").textContent = this.edited ? "Edit a deduction" : "New deduction";
    byId("deduction-remove").hidden = !this.edited;
    byId("deduction-help").textContent = this.edited
      ? `It now takes off ${cost} for “${text}”. A change applies to ${plural(uses, "student")}.`
      : "Every marker can use it on this item.";
  },

  /** Enter never saves an edit, which changes other students' marks. */
  onEnter(field) {
    if (field === this.cost) focusField(this.text);
    else if (!this.edited) act(() => this.submit());
  },

  submit() {
    return this.save(this.cost.value, this.text.value, "saved");
  },

  async save(cost, text, done) {
    const { key, seen } = this.edited ?? {};
    const edit = { item: deductions.item.id, key, seen, cost, text };
    const report = await post("deduction", edit).catch(async (error) => {
      await answers.refreshList();
      this.describe(key);
      throw error;
    });
    changes.record(report, answers.position(), true);
    this.close();
    await answers.reload();
    if (key) return changes.listChanged(`The deduction was ${done}.`, report);
    deductions.toggle(report.key);
    showStatus("The deduction was added. Press Enter to save this answer's mark with it.");
  },

  close() {
    drafts.set(this.draftKey(), null);
    this.dialog.close();
  },
};

deductionEditor.dialog.oninput = () => {
  const { cost, text } = deductionEditor;
  drafts.set(deductionEditor.draftKey(), { cost: cost.value, text: text.value });
};
byId("add-deduction").onclick = () => act(() => deductionEditor.open());
byId("deduction-save").onclick = () => act(() => deductionEditor.submit());
byId("deduction-cancel").onclick = () => act(() => deductionEditor.close());
byId("deduction-remove").onclick = () =>
  act(() => deductionEditor.save(null, deductionEditor.edited.text, "removed"));
