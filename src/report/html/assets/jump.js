// Follows a link from an item to its cases, and unfolds what hides them.

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.jump");
  const target = link && document.getElementById(link.hash.slice(1));
  if (!target) return;
  // The class report uses the address to name the open student.
  event.preventDefault();
  for (let outer = target; outer; outer = outer.parentElement) {
    if (outer.matches("details")) outer.open = true;
  }
  const shown = target.closest("details") ?? target;
  shown.scrollIntoView();
  shown.querySelector("summary")?.focus({ preventScroll: true });
});
