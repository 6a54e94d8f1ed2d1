// The view of similar submissions side by side, where a person confirms or dismisses a pair.

const RULING_TONES = { confirmed: "bad", dismissed: "good", conflict: "wait" };
const PART_COLOURS = 4;

const pairs = {
  /** In the order of the list: group by group, then the pairs that were not flagged. */
  list: [],
  pair: null,
  comparison: null,
  penalty: "",
  part: -1,
  comment: byId("verdict").elements.comment,

  async open() {
    await this.refresh();
    byId("no-pairs").hidden = this.list.length > 0;
    byId("pair").hidden = this.list.length === 0;
    if (this.list.length > 0) await this.show(this.list[this.place()] ?? this.list[0]);
  },

  place() {
    return this.list.findIndex(({ a, b }) => a === this.pair?.a && b === this.pair?.b);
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
      const file = element("span", { className: "identifying" }, `, ${words}`);
      rows.push(element("small", {}, session.name(student), file));
    }
    byId("pair-list").replaceChildren(...rows);
    markCurrent(byId("pair-list"), this.list[this.place()]?.button);
  },

  row(pair) {
    const label = `${session.name(pair.a)} and ${session.name(pair.b)}`;
    const tone = RULING_TONES[pair.ruling] ?? (pair.flagged ? "part" : "plain");
    pair.button = listRow(label, pair.ruling ?? this.percent(pair), tone, () => this.show(pair));
    return pair.button;
  },

  percent({ score }) {
    return `${Math.round(score * 100)}%`;
  },

  async show(pair) {
    this.comparison = await request("pair", { student: pair.a, other: pair.b });
    this.pair = pair;
    const { sides, parts, history, basis } = this.comparison;
    byId("pair-words").textContent =
      `${this.percent(pair)} alike, in ${plural(parts, "matching part")}. ` +
      `Confirming takes ${this.penalty}% off the total of each side in this class.`;
    byId("pair-history").replaceChildren(...history.map((line) => element("li", {}, line)));
    byId("reopen").disabled = !pair.ruling;
    this.comment.value = basis.given?.comment ?? "";
    this.showSide(byId("left"), pair.a, sides[0]);
    this.showSide(byId("right"), pair.b, sides[1]);
    markCurrent(byId("pair-list"), pair.button);
    this.showPart(0);
  },

  showSide(pane, id, markup) {
    pane.querySelector("h2").textContent = session.name(id);
    pane.ariaLabel = session.name(id);
    fill(pane.lastElementChild, markup);
    for (const line of pane.querySelectorAll("[data-part]")) {
      line.dataset.colour = line.dataset.part % PART_COLOURS;
    }
  },

  /** Brings the two sides of one match level with each other. */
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
    const pair = this.list[this.place() + by];
    if (pair) await this.show(pair);
  },

  async rule(marks, outcome) {
    if (byId("pair").hidden) return;
    const comment = marks === null ? null : this.comment.value;
    const agreed = await session.save([this.comparison.basis], marks, comment);
    tell(`${session.name(this.pair.a)} and ${session.name(this.pair.b)}: ${outcome}.`);
    await this.open();
    if (!agreed) throw new Error(CONFLICT);
  },

  /** Enter in the comment decides nothing: a penalty takes a deliberate key. */
  submit() {
    this.comment.blur();
  },

  keys: {
    j: () => pairs.step(1),
    k: () => pairs.step(-1),
    y: () => pairs.rule("1", "copying confirmed"),
    d: () => pairs.rule("0", "dismissed"),
    p: () => pairs.comparison && pairs.showPart(pairs.part + 1),
    c: () => pairs.comment.focus(),
  },
};

byId("confirm").onclick = () => act(pairs.keys.y);
byId("dismiss").onclick = () => act(pairs.keys.d);
byId("next-part").onclick = () => act(pairs.keys.p);
byId("reopen").onclick = () => act(() => pairs.rule(null, "ruling undone"));
byId("pair").addEventListener("click", ({ target }) => {
  const line = target.closest("[data-part]");
  if (line && getSelection().isCollapsed) pairs.showPart(Number(line.dataset.part));
});
