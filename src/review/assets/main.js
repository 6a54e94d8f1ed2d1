// Switches views, hides names, and watches for regrades and other markers.

const POLL_MILLISECONDS = 2000;

const views = { answers, causes, pairs };
let view = answers;
/** The last status from the server that the page has processed. */
let lastStatus = {};

async function openView(position) {
  await session.load();
  view = views[position.view];
  for (const button of document.querySelectorAll("[data-view]")) {
    button.ariaPressed = button.dataset.view === position.view;
    byId(button.dataset.view).hidden = button.dataset.view !== position.view;
  }
  await view.open(position);
}

/** Called when a view shows other work. Leaves any field and saves the position. */
function onNavigate() {
  keyboard.leaveField();
  tab.set("position", view.position());
}

function setNamesHidden(hidden) {
  session.namesHidden = byId("hide-names").checked = hidden;
  for (const node of document.querySelectorAll("[data-personal]")) node.replaceChildren();
  changes.show();
  showStatus("");
}

/** A new page starts with the last choice. In this tab, the choice overrides `--hide-names`. */
async function toggleNames() {
  setNamesHidden(!session.namesHidden);
  tab.set(`hide ${token}`, session.namesHidden);
  drafts.set(["hide-names"], session.namesHidden || null);
  await view.open(view.position());
}

/** Shows the regraded class, and leaves the caret where the marker was typing. */
async function loadRegrade() {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  await openView(view.position());
  byId(id)?.focus();
  if (Number.isInteger(selectionStart)) byId(id)?.setSelectionRange(selectionStart, selectionEnd);
  showStatus("The class was regraded; these are the new results.");
}

async function poll() {
  const status = await request("status");
  await drafts.send();
  const reportError = `Marks are saved, but the reports could not be updated. ${status.trouble}`;
  showAlert(drafts.error ?? (status.trouble && reportError));
  if (busy) return;
  const before = idle;
  if (status.regrades !== lastStatus.regrades) {
    // A dialog asks about the work that is on screen.
    if (document.querySelector("dialog[open]")) return;
    await act(loadRegrade);
  } else if (status.marks !== lastStatus.marks || status.deductions !== lastStatus.deductions) {
    await view.refresh();
    // The marker acted meanwhile, so the view may have skipped a part.
    if (before !== idle) return;
  }
  lastStatus = status;
}

const commonAltKeys = {
  KeyH: toggleNames,
  KeyM: () => keyboard.startTyping(),
  KeyC: () => (view.form ?? view).comment.focus(),
  KeyV: () => {
    const all = Object.values(views);
    return openView(all[(all.indexOf(view) + 1) % all.length].position());
  },
};

document.addEventListener("submit", (event) => {
  event.preventDefault();
  act(() => view.submit());
});
document.addEventListener(
  "toggle",
  ({ target }) =>
    openFile(target).then(
      () => target.matches("#files .file") && lineComments.addChooser(target),
      (error) => showError(error.message),
    ),
  { capture: true },
);

for (const button of document.querySelectorAll("[data-view]")) {
  button.onclick = () => act(() => openView(views[button.dataset.view].position()));
}
for (const dialog of document.querySelectorAll("dialog")) {
  // The button that opened it would otherwise get the focus back, and act on the next Enter.
  dialog.onclose = () => document.activeElement.matches(TEXT_FIELDS) || keyboard.leaveField();
}
byId("hide-names").onclick = (event) => (busy ? event.preventDefault() : void act(toggleNames));
byId("show-keys").onclick = () => byId("keys").showModal();
byId("close-keys").onclick = () => byId("keys").close();

await act(async () => {
  [lastStatus] = await Promise.all([request("status"), drafts.load(), session.load()]);
  const initial = byId("hide-names").defaultChecked || drafts.get(["hide-names"]) !== null;
  setNamesHidden(tab.get(`hide ${token}`) ?? initial);
  await openView(tab.get("position") ?? { view: "answers" });
  showStatus("Type a mark and press Enter. j and k move without marking; ? lists all the keys.");
});
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  await poll().catch((error) => showAlert(error.message));
}
