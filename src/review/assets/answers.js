// The view of one item across all students.

const FILTERS = {
  all: () => true,
  waiting: (row) => row.tone === "wait",
  lost: (row) => !["good", "plain"].includes(row.tone),
  marked: (row) => row.state === "by-person",
  unsaved: (row) => answers.drafted.has(row.student),
};

const NO_ANSWER = { evidence: "", files: "" };
const FLAG_DELAY_MILLISECONDS = 400;
/** The browser skips each block of the list that is out of view, at a small cost per block. */
const ROWS_PER_BLOCK = 50;

const answers = {
  item: null,
  /** The students in the list. Marking one does not remove it, even if the filter no longer matches. */
  order: [],
  rows: new Map(),
  buttons: new Map(),
  /** The students who have a draft on this item, or on a line. */
  drafted: new Set(),
  comments: [],
  /** Identifies the answer on screen and the marks seen on it, to detect conflicts on save. */
  basis: null,
  /** Counts loads of the list, so that a slow reply can't overwrite a later one. */
  loads: 0,
  /** The server's revision that `rows` is up to date with, or null to load them all. */
  revision: null,
  form: new MarkForm("mark", () => answers.showDraftsSoon(), deductions),
  pane: byId("answer"),

  position() {
    return { view: "answers", item: this.item?.id, student: this.basis?.student };
  },

  /** The given `student` is listed even if the filter excludes them. */
  async open({ item = this.item?.id, student, line }) {
    const { items } = session;
    this.item = session.item(item) ?? items.find((it) => it.waiting > 0) ?? items[0];
    this.revision = null;
    const [reference] = await Promise.all([
      request("reference", { item: this.item.id }),
      this.load(),
    ]);
    this.showItem(reference);
    this.buildList(student);
    const first = this.order.find((id) => FILTERS.waiting(this.rows.get(id))) ?? this.order[0];
    await this.show(this.order.includes(student) ? student : first);
    this.showAllLines();
    if (line) lineComments.line(line)?.scrollIntoView({ block: "center" });
  },

  /** Resolves to the rows that may have changed. */
  async load() {
    const [load, { item, revision }] = [++this.loads, this];
    const after = revision === null ? {} : { after: revision };
    const queue = await request("queue", { item: item.id, ...after });
    if (load !== this.loads) return [];
    if (revision === null) this.rows.clear();
    for (const row of queue.rows) this.rows.set(row.student, row);
    this.revision = queue.revision;
    deductions.setList(item, queue.deductions);
    this.showComments(queue.comments);
    return queue.rows;
  },

  /** Brings the list up to date without disturbing the answer or the form. */
  async refreshList() {
    for (const row of await this.load()) {
      const button = this.buttons.get(row.student);
      if (button) this.showBadge(button.lastChild, row);
    }
    this.showProgress();
  },

  /** Reloads the answer and keeps the scroll position. */
  async reload() {
    const { scrollTop } = this.pane;
    await this.refreshList();
    await this.show(this.basis?.student);
    this.showAllLines();
    this.pane.scrollTop = scrollTop;
  },

  /**
   * Loads other markers' changes. Their mark on this answer is announced but not adopted, so
   * that a mark being typed now conflicts with it instead of replacing it.
   */
  async refresh() {
    const { basis } = this;
    await this.refreshList();
    if (!basis) return;
    const answer = await request("answer", { student: basis.student, item: basis.item });
    if (busy || basis !== this.basis) return;
    if (String(answer.basis.seen) !== String(basis.seen)) {
      byId("changed-notice").hidden = false;
      byId("changed-notice").firstChild.textContent = `This answer now has ${answer.state}. `;
    } else if (deductions.chosen.length > 0) {
      const { touched } = this.form;
      this.form.show(this.form.key, answer.basis.given, basis.work);
      this.form.touched = touched;
    }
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
    setMarkup(byId("reference"), reference);
    byId("reference-part").hidden = !reference;
    byId("item").replaceChildren(...session.items.map((item) => new Option("", item.id)));
    byId("item").value = this.item.id;
  },

  buildList(include) {
    this.showDrafts();
    const matches = (row) => row.student === include || FILTERS[byId("filter").value](row);
    const rows = [...this.rows.values()].filter(matches);
    this.order = session.sorted(rows, (row) => row.student).map((row) => row.student);
    this.buttons = new Map();
    for (const id of this.order) {
      const button = listRow(session.name(id), "", "plain", () => this.show(id));
      this.showBadge(button.lastChild, this.rows.get(id));
      flagUnsaved(button, this.drafted.has(id));
      this.buttons.set(id, button);
    }
    const [rest, blocks] = [[...this.buttons.values()], []];
    while (rest.length > 0) blocks.push(element("div", {}, ...rest.splice(0, ROWS_PER_BLOCK)));
    byId("queue").replaceChildren(...blocks);
    this.showProgress();
  },

  /** Most marks are saved at once, and flagging them first would lay out a long list twice. */
  showDraftsSoon() {
    const { student } = this.basis;
    setTimeout(() => this.showDrafts(student), FLAG_DELAY_MILLISECONDS);
  },

  /** Flags the drafts in the list of items, and on the row of `student`. */
  showDrafts(student) {
    const marks = drafts.keys("mark");
    const own = [...marks.filter((key) => key[2] === this.item.id), ...drafts.keys("line")];
    this.drafted = new Set(own.map((key) => key[1]));
    flagUnsaved(this.buttons.get(student), this.drafted.has(student));
    for (const option of byId("item").options) {
      const { title, waiting } = session.item(option.value) ?? {};
      const unsaved = marks.filter((key) => key[2] === option.value).length;
      const notes = [waiting && `${waiting} to review`, unsaved && `${unsaved} unsaved`];
      const label = notes.some(Boolean) ? `${title} (${notes.filter(Boolean).join(", ")})` : title;
      if (option.text !== label) option.text = label;
    }
  },

  showProgress() {
    const total = this.rows.size;
    const waiting = [...this.rows.values()].filter(FILTERS.waiting).length;
    Object.assign(byId("progress"), { max: total || 1, value: total - waiting });
    byId("progress-text").textContent = `${total - waiting} of ${total} have a mark`;
    Object.assign(session.item(this.item.id) ?? {}, { waiting });
    this.showDrafts();
    if (this.rows.has(this.basis?.student)) {
      this.showBadge(byId("score"), this.rows.get(this.basis.student));
    }
  },

  /** A comment that names a hidden student has no text here, and keeps its number. */
  showComments(comments) {
    if (JSON.stringify(comments) === JSON.stringify(this.comments)) return;
    this.comments = comments;
    const commentRow = ({ comment, marks }, index) => {
      if (comment === null) return [];
      const button = listRow(comment, marks ?? "", "plain", () => this.reuse(index + 1));
      if (index < 9) button.prepend(element("kbd", {}, `r ${index + 1}`));
      return Object.assign(button, { tabIndex: 0 });
    };
    byId("comments").replaceChildren(...comments.flatMap(commentRow));
    byId("comments-part").hidden = !byId("comments").firstChild;
  },

  fetchAnswer(student) {
    return request("answer", { student, item: this.item.id });
  },

  /** `prefetched` is the request for the student's answer, if it was already sent. */
  async show(student, prefetched) {
    const item = this.item.id;
    const found = student !== undefined;
    const answer = found ? await (prefetched ?? this.fetchAnswer(student)) : NO_ANSWER;
    this.showDrafts(this.basis?.student);
    this.basis = answer.basis;
    byId("who").textContent = found ? session.name(student) : "No student matches the filter";
    byId("score").hidden = byId("marking").hidden = !found;
    byId("changed-notice").hidden = true;
    setMarkup(byId("evidence"), answer.evidence);
    setMarkup(byId("files"), answer.files);
    byId("files").classList.add("first-lines");
    afterFrame().then(() => this.showAllLines());
    byId("old-comments").replaceChildren();
    if (!found) return onNavigate();

    this.showBadge(byId("score"), this.rows.get(student));
    byId("withdraw").disabled = !this.basis.stands;
    deductions.automatic = answer.automatic;
    this.form.show(["mark", student, item], this.basis.given, this.basis.work);
    // These need the layout, so they come after all that changes it.
    this.pane.scrollTop = 0;
    onNavigate();
    setCurrentRow(byId("queue"), this.buttons.get(student));
    await lineComments.show(student, answer.lines);
    // Prefetching makes the server read the next document while the marker reads this one.
    const next = this.neighbour(1);
    if (next !== undefined && byId("files").querySelector(".prose")) {
      this.fetchAnswer(next).catch(() => {});
    }
  },

  /** The first frame has only the top of each file, so a long file appears as fast as a short one. */
  showAllLines() {
    byId("files").classList.remove("first-lines");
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
    if (student === undefined) showStatus("No answer to this item needs manual review.");
    else await this.show(student);
  },

  async stepItem(by) {
    const item = session.items[session.items.indexOf(session.item(this.item.id)) + by];
    const student = byId("filter").value === "all" ? this.basis?.student : undefined;
    if (item) await this.open({ item: item.id, student });
  },

  reuse(number) {
    const { marks, comment } = this.comments[number - 1] ?? {};
    if (!comment || !this.basis) return;
    // What the marker wrote for this answer stays, above the reused comment.
    const own = this.form.comment.value.trim();
    const reused = this.comments.some((it) => it.comment === own);
    if (reused || !own) this.form.comment.value = comment;
    else if (!own.includes(comment)) this.form.comment.value = `${own}\n${comment}`;
    if (marks !== null && deductions.chosen.length === 0) this.form.setMarks(marks);
    else this.form.saveDraft();
  },

  async submit() {
    if (!this.basis) return;
    if (!this.form.isChanged()) return this.step(1);
    const { student } = this.basis;
    const overrides = this.item.automatic && deductions.automatic !== null;
    const reasonError = overrides && "Give a reason for overriding the automatic mark.";
    const mark = this.form.toMark(this.item, reasonError);
    // The next answer loads while the mark is written, and is shown only once that is done.
    const next = this.neighbour(1);
    const prefetched = next === undefined ? undefined : this.fetchAnswer(next);
    prefetched?.catch(() => {});
    const agreed = await this.form.save([this.basis], mark).catch(async (error) => {
      if (error.code === 409) await this.reload();
      throw error;
    });
    await (agreed && prefetched ? this.show(next, prefetched) : this.show(student));
    // The list refreshes while the marker reads. If another action has begun, this load would
    // cancel that action's own, so it is left to the next poll.
    afterFrame()
      .then(() => busy || this.refreshList())
      .catch((error) => showAlert(error.message));
  },

  async withdraw() {
    await changes.save([this.basis], { marks: null });
    await this.reload();
  },

  /** Rejects a key that a number follows. Outside a field, the number would become a mark. */
  rejectKey(message) {
    this.form.comment.focus();
    throw new Error(message);
  },

  keys: {
    n: () => answers.nextWaiting(),
    "]": () => answers.stepItem(1),
    "[": () => answers.stepItem(-1),
  },
  numberedKeys: {
    r: (number) => answers.reuse(number),
    d: (number) => deductions.pick(number),
  },
  altKeys: {
    KeyF: () => answers.basis && answers.form.setMarks(answers.item.best),
    KeyZ: () => answers.basis && answers.form.setMarks(answers.item.worst),
    KeyD: () => deductionEditor.open(),
    KeyL: () => lineComments.focusChooser(),
  },
};

byId("item").onchange = ({ target: { value } }) => actWhenIdle(() => answers.open({ item: value }));
byId("filter").onchange = () => actWhenIdle(() => answers.open({}));
byId("withdraw").onclick = () => act(() => answers.withdraw());
byId("changed-notice").lastChild.onclick = () => act(() => answers.reload());
