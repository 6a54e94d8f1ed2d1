// Helpers that build elements, show messages, and run one action at a time.

const byId = (id) => document.getElementById(id);

/** Strings among `children` stay text. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function button(label, action, properties = {}) {
  return element("button", { type: "button", onclick: () => act(action), ...properties }, label);
}

function plural(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Inserts markup from the server, which has escaped all of the student's text. */
function setMarkup(target, markup) {
  target.innerHTML = markup;
  showMedia(target, (digest) => urlFor("/file", { digest }));
  // Its menu would close at once, because the page takes the focus back from a player.
  for (const player of target.querySelectorAll("audio")) {
    player.setAttribute("controlslist", "nodownload noplaybackrate");
  }
  for (const link of target.querySelectorAll("a[data-download]")) {
    link.href = urlFor("/file", link.closest(".file").dataset);
  }
}

/** Resolves once the browser has drawn the next frame. */
function afterFrame() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** Loads a file that started collapsed, when it is first opened. */
async function openFile(details) {
  if (!details.open || !details.dataset.digest || details.children.length > 1) return;
  const target = details.appendChild(element("div"));
  setMarkup(target, await request("view", details.dataset));
}

/** A button in a list, with a label on the left and a badge on the right. */
function listRow(label, badge, tone, onChoose) {
  const row = button(element("span", {}, label), onChoose, { tabIndex: -1 });
  row.append(element("span", { className: `badge ${tone}` }, badge));
  return row;
}

/** Shows on a list row whether it has a draft. */
function flagUnsaved(row, unsaved) {
  const flag = row?.querySelector(".unsaved");
  if (!unsaved) flag?.remove();
  else if (!flag) row?.lastChild.before(element("span", { className: "badge unsaved" }, "unsaved"));
}

/** Only the current row is a tab stop, so that Tab does not go through the whole class. */
function setCurrentRow(list, row) {
  for (const old of list.querySelectorAll("[aria-current]")) {
    Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
  }
  if (!row) return;
  Object.assign(row, { ariaCurrent: "true", tabIndex: 0 });
  const [box, own] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (own.top < box.top || own.bottom > box.bottom) {
    list.scrollTop += own.top - box.top - box.height / 3;
  }
  if (own.left < box.left || own.right > box.right) {
    list.scrollLeft += own.left - box.left - box.width / 3;
  }
}

/** Shows a message in `target`, with its `quoted` parts as code. */
function renderMessage(target, text) {
  const pieces = text.split("`");
  const piece = (part, index) => (index % 2 ? element("code", {}, part) : part);
  target.replaceChildren(...(pieces.length % 2 && text ? pieces.map(piece) : [text]));
}

function showStatus(text, { details = [], warning = false } = {}) {
  byId("message").textContent = text;
  byId("message").classList.toggle("warning", warning);
  byId("changes").replaceChildren(...details.map((line) => element("li", {}, line)));
}

function showAlert(text) {
  renderMessage(byId("alert"), text ?? "");
  byId("alert").hidden = !text;
}

function showError(text) {
  const targets = [...document.querySelectorAll(".error")];
  for (const target of targets) target.replaceChildren();
  if (!text) return;
  const shown = targets.filter((target) => target.parentElement.checkVisibility());
  const target = shown.find((it) => it.closest("dialog")) ?? shown[0];
  if (target) renderMessage(target, text);
  else showStatus(text, { warning: true });
}

let busy = false;
/** Resolves when the current action, if any, has ended. */
let idle = Promise.resolve();

/**
 * Runs one of the marker's actions. Until it ends, other actions are dropped, because an early
 * click must not put a mark on an answer that is not yet on screen.
 */
async function act(action) {
  if (busy) return;
  busy = true;
  document.body.dataset.busy = "";
  let finish;
  idle = new Promise((resolve) => (finish = resolve));
  showError("");
  try {
    await action();
  } catch (error) {
    showError(error.message);
  } finally {
    busy = false;
    delete document.body.dataset.busy;
    keyboard.replay();
    finish();
  }
}

/** For a choice that the page already shows, and which therefore must not be dropped. */
async function actWhenIdle(action) {
  while (busy) await idle;
  await act(action);
}

/** Focuses a field and selects its text. */
function focusField(field) {
  field.focus({ preventScroll: true });
  field.select();
}

/** Leaves the caret alone if the field already holds `value`. */
function setValue(field, value) {
  if (field.value !== value) field.value = value;
}
