// The view of one item across all students.

const FILTERS = {
  all: () => true,
  waiting: (row) => row.tone === "wait",
  lost: (row) => !["good", "plain"].includes(row.tone),
  marked: (row) => row.state === "by-person",
};

const answers = {
  item: null,
  /** The students in the list. They stay while being marked, whatever the filter says by then. */
  order: [],
  rows: new Map(),
  buttons: new Map(),
  comments: [],
  basis: null,
  /** What was typed for an answer and left unsaved, by `draftKey`. */
  drafts: new Map(),
  /** Counts loads of the list, so that a slow reply can't overwrite a later one. */
  loads: 0,
  value: byId("mark-value"),
  comment: byId("mark-comment"),

  async open(itemId = this.item?.id, student = this.basis?.student) {
    const { items } = session;
    this.item = session.item(itemId) ?? items.find((item) => item.waiting > 0) ?? items[0];
    const [reference] = await Promise.all([
      request("reference", { item: this.item.id }),
      this.load(),
    ]);
    this.showItem(reference);
    this.buildList();
    const first = this.order.find((id) => FILTERS.waiting(this.rows.get(id))) ?? this.order[0];
    await this.show(this.order.includes(student) ? student : first);
  },

  async load() {
    const load = ++this.loads;
    const { rows, comments } = await request("queue", { item: this.item.id });
    if (load !== this.loads) return;
    this.rows = new Map(rows.map((row) => [row.student, row]));
    this.comments = comments;
  },

  /** Brings the list up to date without disturbing the answer or the form. */
  async refresh() {
    await this.load();
    for (const [id, button] of this.buttons) {
      const row = this.rows.get(id);
      if (row) this.showBadge(button.lastChild, row);
    }
    this.showProgress();
  },

  showBadge(badge, { words, tone, state }) {
    const text = state === "by-person" ? `✓ ${words}` : words;
    if (badge.textContent === text && badge.classList.contains(tone)) return;
    badge.textContent = text;
    badge.className = `badge ${tone}`;
  },

  showItem(reference) {
    const { group, title, points, scale } = this.item;
    byId("question").textContent = group ? `${group} · ${title}` : title;
    byId("mark-scale").textContent = scale;
    byId("points").replaceChildren(...points.map((point) => element("li", {}, point)));
    byId("points-part").hidden = points.length === 0;
    fill(byId("reference"), reference);
    byId("reference-part").hidden = !reference;
  },

  buildList() {
    const wanted = [...this.rows.values()].filter(FILTERS[byId("filter").value]);
    this.order = session.sorted(wanted, (row) => row.student).map((row) => row.student);
    this.buttons = new Map();
    for (const id of this.order) {
      const button = listRow(session.name(id), "", "plain", () => this.show(id));
      this.showBadge(button.lastChild, this.rows.get(id));
      this.buttons.set(id, button);
    }
    byId("queue").replaceChildren(...this.buttons.values());
    this.showProgress();
  },

  showProgress() {
    const total = this.rows.size;
    const waiting = [...this.rows.values()].filter(FILTERS.waiting).length;
    Object.assign(byId("progress"), { max: total || 1, value: total - waiting });
    byId("progress-words").textContent = `${total - waiting} of ${total} have a mark`;

    session.item(this.item.id).waiting = waiting;
    const label = (item) => (item.waiting ? `${item.title} (${item.waiting} waiting)` : item.title);
    const option = (item) => new Option(label(item), item.id, false, item.id === this.item.id);
    byId("item").replaceChildren(...session.items.map(option));

    const offer = ({ comment, marks }, index) => {
      const button = listRow(comment, marks, "plain", () => this.reuse(index));
      if (index < 9) button.prepend(element("kbd", {}, `r ${index + 1}`));
      return Object.assign(button, { tabIndex: 0 });
    };
    byId("comments").replaceChildren(...this.comments.map(offer));
    byId("comments-part").hidden = this.comments.length === 0;
    if (this.rows.has(this.basis?.student)) {
      this.showBadge(byId("standing"), this.rows.get(this.basis.student));
    }
  },

  async show(student) {
    const item = this.item.id;
    const found = student !== undefined;
    const answer = found ? await request("answer", { student, item }) : { evidence: "", files: "" };
    this.keepDraft();
    this.basis = answer.basis;
    byId("who").textContent = found ? session.name(student) : "No student fits the filter";
    byId("standing").hidden = byId("marking").hidden = !found;
    fill(byId("evidence"), answer.evidence);
    fill(byId("files"), answer.files);
    if (!found) return;

    this.showBadge(byId("standing"), this.rows.get(student));
    byId("withdraw").disabled =
      this.basis.seen.length === 0 || (!this.basis.given && !this.waits());
    const draft = this.drafts.get(this.draftKey());
    const { marks, comment } = draft ?? this.basis.given ?? {};
    if (draft) complain("This is not saved yet.");
    this.comment.value = comment ?? "";
    enter(this.value, marks ?? "");
    byId("answer").scrollTop = 0;
    markCurrent(byId("queue"), this.buttons.get(student));
    // Asking ahead has the server read the next document while the marker reads this one.
    const next = this.neighbour(1);
    if (next !== undefined && byId("files").querySelector(".prose")) {
      request("answer", { student: next, item }).catch(() => {});
    }
  },

  draftKey() {
    return JSON.stringify([this.basis.student, this.basis.item, this.basis.work]);
  },

  /** What the form holds, or nothing if that is the mark in force. */
  typed() {
    const [marks, comment] = [this.value.value.trim(), this.comment.value.trim()];
    const { given } = this.basis;
    const same = marks === (given?.marks ?? "") && comment === (given?.comment ?? "");
    return same ? undefined : { marks, comment };
  },

  keepDraft() {
    if (!this.basis) return;
    const draft = this.typed();
    this.drafts.set(this.draftKey(), draft);
    if (draft) tell(`${session.name(this.basis.student)}: what you typed is not saved.`);
  },

  waits() {
    return FILTERS.waiting(this.rows.get(this.basis.student));
  },

  neighbour(by) {
    return this.order[this.order.indexOf(this.basis?.student) + by];
  },

  async step(by) {
    const student = this.neighbour(by);
    if (student !== undefined) await this.show(student);
  },

  async nextWaiting() {
    const after = this.order.indexOf(this.basis?.student) + 1;
    const around = [...this.order.slice(after), ...this.order.slice(0, after)];
    const student = around.find((id) => FILTERS.waiting(this.rows.get(id)));
    if (student === undefined) tell("No answer to this item is waiting.");
    else await this.show(student);
  },

  async stepItem(by) {
    const item = session.items[session.items.indexOf(session.item(this.item.id)) + by];
    if (item) await this.open(item.id);
  },

  reuse(index) {
    const given = this.comments[index];
    if (!given) return;
    this.comment.value = given.comment;
    enter(this.value, given.marks);
  },

  async submit() {
    refuseLostKeys();
    if (!this.typed()) return this.step(1);
    const { marks, comment } = this.typed();
    if (!marks) throw new Error(`Give a mark: ${this.item.scale}.`);
    if (!comment && this.item.automatic && !this.waits()) {
      this.comment.focus();
      throw new Error("Give a reason for overriding the automatic mark.");
    }
    await this.save(marks, comment, this.neighbour(1));
  },

  async save(marks, comment, next) {
    const { student } = this.basis;
    const agreed = await session.save([this.basis], marks, comment);
    this.basis.given = { marks: this.value.value.trim(), comment: this.comment.value.trim() };
    tell(`${session.name(student)}: ${marks === null ? "mark withdrawn" : `${marks} saved`}.`);
    await this.show(agreed ? (next ?? student) : student);
    // The list follows in its own time; the marker is already reading.
    this.refresh().catch((error) => raiseAlarm(error.message));
    if (!agreed) throw new Error(CONFLICT);
  },

  keys: {
    j: () => answers.step(1),
    k: () => answers.step(-1),
    n: () => answers.nextWaiting(),
    "]": () => answers.stepItem(1),
    "[": () => answers.stepItem(-1),
    f: () => enter(answers.value, answers.item.best),
    z: () => enter(answers.value, answers.item.worst),
    m: () => enter(answers.value),
    c: () => answers.comment.focus(),
  },
};

byId("item").onchange = ({ target }) => act(() => answers.open(target.value, null));
byId("filter").onchange = () => act(() => answers.open());
byId("withdraw").onclick = () => act(() => answers.save(null, null));
