/** Returns how many of the marks are 50 or more. */
function countPasses(marks) {
  return marks.filter((mark) => mark >= 50).length;
}

module.exports = { countPasses };
