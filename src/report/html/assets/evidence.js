// Loads the pictures and sounds in evidence, and follows links from an item to its cases.

const embeddedFile = (digest) => document.getElementById(`file-${digest}`)?.textContent;

/** `locate` returns the URL of a file from its digest, or nothing if the page lacks the file. */
function showMedia(root, locate = embeddedFile) {
  for (const media of root.querySelectorAll("img[data-file], audio[data-file]")) {
    const src = locate(media.dataset.file);
    if (src) Object.assign(media, { onerror: () => (media.hidden = true), src, hidden: false });
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.jump");
  const target = link && document.getElementById(link.hash.slice(1));
  if (!target) return;
  // The class report uses the URL's fragment for the open student.
  event.preventDefault();
  for (let outer = target; outer; outer = outer.parentElement) {
    if (outer.matches("details")) outer.open = true;
  }
  const shown = target.closest("details") ?? target;
  shown.scrollIntoView();
  shown.querySelector("summary")?.focus({ preventScroll: true });
});
