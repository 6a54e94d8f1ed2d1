// Students get these tests in their kit.
const { countPasses } = require("./passes");

test("example", () => {
  expect(countPasses([72, 35, 90])).toBe(2);
});

test("no marks", () => {
  expect(countPasses([])).toBe(0);
});
