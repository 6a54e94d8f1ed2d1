// The view of similar submissions side by side, where a marker confirms or dismisses a pair.

const DECISION_TONES = { confirmed: "bad", dismissed: "good", conflict: "wait" };
const PART_TONES = ["part", "wait", "good", "bad"];

const pairs = {
  /** In the order of the list: group by group, then the pairs that were not flagged. */
  list: [],
  pair: null,
  comparison: null,
  penalty: "",
  part: -1,
  comment: byId("pair-comment"),
  pane: byId("left"),

  position() {
    return { view: "pairs", a: this.pair?.a, b: this.pair?.b };
  },

  async open(position) {
    await this.refresh();
    byId("no-pairs").hidden = this.list.length > 0;
    byId("pair").hidden = this.list.length === 0;
    const pair = this.list[this.index(position.a ? position : this.pair)] ?? this.list[0];
    if (pair) await this.show(pair);
    else onNavigate();
  },

  index(pair = this.pair) {
    return this.list.findIndex(({ a, b }) => a === pair?.a && b === pair?.b);
  },

  async refresh() {
    const { pairs: all, groups, penalty, problems } = await request("pairs");
    const sections = groups.map((ids, index) => ({
      title: `Group ${index + 1}: ${plural(ids.length, "submission")}`,
      members: all.filter((pair) => pair.flagged && ids.includes(pair.a)),
    }));
    const grouped = new Set(sections.flatMap(({ members }) => members));
    sections.push({ title: "Not flagged", members: all.filter((pair) => !grouped.has(pair)) });
    this.penalty = penalty;
    this.list = sections.flatMap(({ members }) => members);

    const rows = sections
      .filter(({ members }) => members.length > 0)
      .flatMap(({ title, members }) => [
        element("h3", {}, title),
        ...members.map((it) => this.row(it)),
      ]);
    if (problems.length > 0) rows.push(element("h3", {}, "Not compared in full"));
    for (const { student, words } of problems) {
      rows.push(element("small", {}, `${session.name(student)}, ${words}`));
    }
    byId("pair-list").replaceChildren(...rows);
    setCurrentRow(byId("pair-list"), this.list[this.index()]?.button);
  },

  row(pair) {
    const label = `${session.name(pair.a)} and ${session.name(pair.b)}`;
    const tone = DECISION_TONES[pair.ruling] ?? (pair.flagged ? "part" : "plain");
    pair.button = listRow(label, pair.ruling ?? this.percent(pair), tone, () => this.show(pair));
    flagUnsaved(pair.button, drafts.get(this.draftKey(pair)) !== null);
    return pair.button;
  },

  percent({ score }) {
    return `${Math.round(score * 100)}%`;
  },

  async show(pair) {
    this.comparison = await request("pair", { student: pair.a, other: pair.b });
    this.pair = pair;
    const { sides, parts, history, basis } = this.comparison;
    byId("pair-text").textContent =
      `${this.percent(pair)} similar, with ${plural(parts, "matching part")}. ` +
      `Confirming takes ${this.penalty}% off both totals. Earlier work is not affected.`;
    byId("pair-history").replaceChildren(...history.map((line) => element("li", {}, line)));
    byId("reopen").disabled = !basis.stands;
    byId("confirm").disabled = basis.given?.marks === "1";
    byId("dismiss").disabled = basis.given?.marks === "0";
    this.comment.value = drafts.get(this.draftKey(pair)) ?? basis.given?.comment ?? "";
    this.saveDraft();
    this.showSide(byId("left"), pair.a, sides[0]);
    this.showSide(byId("right"), pair.b, sides[1]);
    setCurrentRow(byId("pair-list"), this.list[this.index()]?.button);
    this.showPart(0);
    onNavigate();
  },

  draftKey({ a, b }) {
    return ["pair", a, b];
  },

  saveDraft() {
    const { given } = this.comparison.basis;
    const changed = this.comment.value.trim() !== (given?.comment ?? "");
    drafts.set(this.draftKey(this.pair), changed ? this.comment.value : null);
    flagUnsaved(this.list[this.index()]?.button, changed);
    Object.assign(byId("save-comment"), { hidden: !given, disabled: !changed });
  },

  showSide(pane, id, markup) {
    pane.querySelector("h2").textContent = session.name(id);
    setMarkup(pane.lastElementChild, markup);
    for (const line of pane.querySelectorAll("[data-part]")) {
      line.classList.add(PART_TONES[line.dataset.part % PART_TONES.length]);
    }
  },

  /** Scrolls both sides so that one match is at the same height. */
  showPart(part) {
    this.part = part % Math.max(this.comparison.parts, 1);
    for (const pane of [byId("left"), byId("right")]) {
      for (const line of pane.querySelectorAll(".chosen")) line.classList.remove("chosen");
      const lines = pane.querySelectorAll(`[data-part="${this.part}"]`);
      for (const line of lines) line.classList.add("chosen");
      if (lines.length === 0) continue;
      const offset = lines[0].getBoundingClientRect().top - pane.getBoundingClientRect().top;
      pane.scrollTop += offset - pane.clientHeight / 4;
    }
  },

  async step(by) {
    const pair = this.list[this.index() + by];
    if (pair) await this.show(pair);
  },

  /** Null withdraws the decision, and leaves an unsaved comment as it is. */
  async decide(marks) {
    const comment = marks === null ? null : this.comment.value;
    await changes.save([this.comparison.basis], { marks, comment });
    if (marks !== null) drafts.set(this.draftKey(this.pair), null);
    await this.open({});
  },

  /** A penalty needs a second confirmation. */
  askToConfirm() {
    const names = [this.pair.a, this.pair.b].filter((id) => session.students.has(id));
    byId("penalty-text").textContent =
      `This takes ${this.penalty}% off the total of ` +
      `${names.map((id) => session.name(id)).join(" and of ")}.`;
    byId("penalty").showModal();
  },

  /** Saves the comment on a pair that has a decision. It never makes or changes a decision. */
  async submit() {
    const given = this.comparison?.basis.given;
    if (!given) throw new Error("The comment is saved when you confirm or dismiss the pair.");
    if (!byId("save-comment").disabled) await this.decide(given.marks);
  },

  keys: {
    p: () => pairs.comparison && pairs.showPart(pairs.part + 1),
  },
  altKeys: {
    KeyY: () => pairs.allows("confirm") && pairs.askToConfirm(),
    KeyD: () => pairs.allows("dismiss") && pairs.decide("0"),
  },

  allows(id) {
    return !byId("pair").hidden && !byId(id).disabled;
  },
};

pairs.comment.oninput = () => pairs.saveDraft();
byId("confirm").onclick = () => act(pairs.altKeys.KeyY);
byId("dismiss").onclick = () => act(pairs.altKeys.KeyD);
byId("next-part").onclick = () => act(pairs.keys.p);
byId("reopen").onclick = () => act(() => pairs.decide(null));
byId("penalty-cancel").onclick = () => byId("penalty").close();
byId("penalty-confirm").onclick = () =>
  act(() => {
    byId("penalty").close();
    return pairs.decide("1");
  });
byId("pair").addEventListener("click", ({ target }) => {
  const line = target.closest("[data-part]");
  if (line && getSelection().isCollapsed) pairs.showPart(Number(line.dataset.part));
});
