// Students never see these tests.
const { countPasses } = require("./passes");

test("just a pass", () => {
  expect(countPasses([50])).toBe(1);
});

test("just a fail", () => {
  expect(countPasses([49, 100])).toBe(1);
});
