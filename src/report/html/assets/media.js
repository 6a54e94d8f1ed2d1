// Puts pictures and sounds in the places that a transcript keeps for them.

/** `locate` gives the address of a file from its digest, or nothing if the page lacks it. */
function showMedia(root, locate) {
  for (const place of root.querySelectorAll("img[data-file], audio[data-file]")) {
    const address = locate(place.dataset.file);
    if (!address) continue;
    place.addEventListener("error", () => (place.hidden = true));
    place.src = address;
    place.hidden = false;
  }
}

function embeddedFile(digest) {
  return document.getElementById(`file-${digest}`)?.textContent;
}
