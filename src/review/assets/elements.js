// Small helpers for building the page and for acting on it one step at a time.

const byId = (id) => document.getElementById(id);

/** Strings among `children` stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(label, action, properties = {}) {
  return element("button", { type: "button", onclick: () => act(action), ...properties }, label);
}

function plural(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Inserts markup that the server built, and in which it escaped all of a student's text. */
function fill(place, markup) {
  place.innerHTML = markup;
  showMedia(place, (digest) => address("/file", { digest }));
  // Its menu would close at once, as the page takes the focus back from a player.
  for (const player of place.querySelectorAll("audio")) {
    player.setAttribute("controlslist", "nodownload noplaybackrate");
  }
  for (const link of place.querySelectorAll("a[data-download]")) {
    link.href = address("/file", link.closest(".file").dataset);
  }
}

/** Resolves once the browser has drawn the page as it now is. */
function afterFrame() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** Reads a file that started closed, when it is first opened. */
async function openFile(details) {
  if (!details.open || !details.dataset.digest || details.children.length > 1) return;
  const place = details.appendChild(element("div"));
  fill(place, await request("view", details.dataset));
}

/** A button in a list, with a label on the left and a badge on the right. */
function listRow(label, words, tone, choose) {
  const row = button(element("span", {}, label), choose, { tabIndex: -1 });
  row.append(element("span", { className: `badge ${tone}` }, words));
  return row;
}

/** Shows on a list row whether it has a draft. */
function flagUnsaved(row, unsaved) {
  const flag = row?.querySelector(".unsaved");
  if (!unsaved) flag?.remove();
  else if (!flag) row?.lastChild.before(element("span", { className: "badge unsaved" }, "unsaved"));
}

/** Only the current row is a tab stop, or a keyboard would have to cross the whole class. */
function markCurrent(list, row) {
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

/** Puts one of our sentences in `place`, with its `quoted` parts as code. */
function say(place, words) {
  const pieces = words.split("`");
  const piece = (text, index) => (index % 2 ? element("code", {}, text) : text);
  place.replaceChildren(...(pieces.length % 2 && words ? pieces.map(piece) : [words]));
}

function tell(news, { details = [], warning = false } = {}) {
  byId("news").textContent = news;
  byId("news").classList.toggle("warning", warning);
  byId("changes").replaceChildren(...details.map((line) => element("li", {}, line)));
}

function raiseAlarm(words) {
  say(byId("alarm"), words ?? "");
  byId("alarm").hidden = !words;
}

function complain(words) {
  const places = [...document.querySelectorAll(".problem")];
  for (const place of places) place.replaceChildren();
  if (!words) return;
  const shown = places.filter((place) => place.parentElement.checkVisibility());
  const place = shown.find((it) => it.closest("dialog")) ?? shown[0];
  if (place) say(place, words);
  else tell(words, { warning: true });
}

let busy = false;
/** Resolves when the action under way, if any, has ended. */
let idle = Promise.resolve();

/**
 * Does one of the marker's actions. Until it ends, other actions are dropped: a click that
 * came too early must not put a mark on an answer that is not yet on screen.
 */
async function act(action) {
  if (busy) return;
  busy = true;
  document.body.dataset.busy = "";
  let finish;
  idle = new Promise((resolve) => (finish = resolve));
  complain("");
  try {
    await action();
  } catch (error) {
    complain(error.message);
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

/** Puts the caret in a field, ready to overwrite it. */
function enter(field) {
  field.focus({ preventScroll: true });
  field.select();
}

/** Leaves the caret alone if the field already holds `value`. */
function setValue(field, value) {
  if (field.value !== value) field.value = value;
}
