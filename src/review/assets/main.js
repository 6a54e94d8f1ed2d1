// Switches views, reads the keyboard, and watches for regrades and other markers.

const POLL_MILLISECONDS = 2000;

const SCROLLS = { ArrowDown: 0.15, ArrowUp: -0.15, PageDown: 0.85, PageUp: -0.85 };

const views = { answers, causes, pairs };
let view = answers;
let regrades = 0;
/** Whether `r` was the last key, so that a digit picks a comment. */
let reusing = false;

async function openView(name) {
  view = views[name];
  for (const button of document.querySelectorAll("[data-view]")) {
    button.ariaPressed = button.dataset.view === name;
    byId(button.dataset.view).hidden = button.dataset.view !== name;
  }
  await session.load();
  await view.open();
}

function applyNames() {
  session.namesHidden = byId("hide-names").checked;
  document.body.classList.toggle("nameless", session.namesHidden);
  tell("");
}

async function undo() {
  if (session.undoable.length === 0) return;
  const { student, item } = await session.undo();
  tell("The last ruling was undone.");
  await (view === answers && session.item(item) ? answers.open(item, student) : view.open());
}

/** Shows the regraded class, and leaves the caret where the marker was typing. */
async function takeInRegrade() {
  const focused = document.activeElement;
  await session.load();
  await view.open();
  focused.focus();
  if (focused === view.value) focused.selectionStart = focused.value.length;
  tell("The class was regraded; these are the new results.");
}

/** Scrolls the work by a part of its height, while the caret stays in the mark. */
function scrollWork(by) {
  for (const pane of document.querySelectorAll(".view:not([hidden]) section.pane")) {
    pane.scrollBy(0, by * pane.clientHeight);
  }
}

async function poll() {
  const status = await request("status");
  const trouble = `Marks are saved, but the reports could not be rewritten: ${status.trouble}`;
  raiseAlarm(status.trouble && trouble);
  if (busy) return;
  if (status.regrades !== regrades) await act(takeInRegrade);
  else if (status.marks !== session.marks) await view.refresh();
  regrades = status.regrades;
  session.marks = status.marks;
}

const commonKeys = {
  u: undo,
  h: () => {
    byId("hide-names").checked = !byId("hide-names").checked;
    applyNames();
    return view.open();
  },
  v: () => {
    const names = Object.keys(views);
    return openView(names[(Object.values(views).indexOf(view) + 1) % names.length]);
  },
  "?": () => byId("keys").showModal(),
};

/** The action for a key. Letters are commands in a mark's field, which takes only numbers. */
function command({ key, target, shiftKey, isComposing }) {
  const picking = reusing && /^[1-9]$/.test(key);
  if (key !== "Shift") reusing = false;
  if (target.matches("select") || isComposing) return null;
  if (target.matches("textarea, input[name=comment]")) {
    if (key === "Escape") return () => (view.value ? enter(view.value) : target.blur());
    return key === "Enter" && !shiftKey ? () => view.submit() : null;
  }
  if (key in SCROLLS && target === view.value) return () => scrollWork(SCROLLS[key]);
  if (picking) return () => answers.reuse(key - 1);
  if (key === "r" && view === answers) return () => (reusing = true);
  return view.keys[key] ?? commonKeys[key];
}

document.addEventListener("keydown", (event) => {
  // Some keyboards make brackets with AltGr, which counts as Ctrl and Alt together.
  const shortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (shortcut || byId("keys").open) return;
  const action = command(event);
  if (!action) return;
  event.preventDefault();
  act(action);
});
document.addEventListener("beforeinput", (event) => {
  if (!busy) return;
  event.preventDefault();
  keysLost = true;
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  act(() => view.submit());
});
document.addEventListener(
  "toggle",
  ({ target }) => openFile(target).catch((error) => complain(error.message)),
  { capture: true },
);

for (const button of document.querySelectorAll("[data-view]")) {
  button.onclick = () => act(() => openView(button.dataset.view));
}
byId("hide-names").onclick = (event) => {
  if (busy) return event.preventDefault();
  applyNames();
  act(() => view.open());
};
byId("undo").onclick = () => act(undo);
byId("show-keys").onclick = commonKeys["?"];
byId("close-keys").onclick = () => byId("keys").close();

applyNames();
await act(async () => {
  ({ regrades, marks: session.marks } = await request("status"));
  await openView("answers");
  tell("Type a mark and press Enter. j and k move without marking; ? lists all the keys.");
});
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  await poll().catch((error) => raiseAlarm(error.message));
}
