import markwell
from markwell import play_lines

start = play_lines([])
assert start.names == ["Alice"] and start.next.question == "q) Quit"
assert markwell.possible_answers(start.next) == ["1", "q"]
assert [turn.answer for turn in markwell.turns(start.timeline)] == ["Alice", None]

run = play_lines([1, 2])
assert run is start.then("1").then(2) and run.next is None and run.error == ""
assert run.text == "Alice gets 3. Bye!\n"
assert run.describe() == "it prints “Alice gets 3.” and “Bye!” and ends"
assert [(turn.prompt, turn.answer) for turn in run.turns] == [("> ", "1"), ("Cups: ", "2")]
# Lines that the program never reads need no new run.
assert run.then("more").number == run.number and run.then("more").text == ""

refused = start.then("x")
assert refused.asks_again and refused.new(markwell.sentences(refused.text)) == ["No."]
assert play_lines([1, 0]).error.startswith("ZeroDivisionError")
assert play_lines(["Eve", 1, 1], not_stray="your name").text.startswith("Eve gets 6")

runs = markwell.explore(start, lambda run, turn: ["x", "1"] if not run.lines else ["6"])
assert [it.lines for it in runs] == [(), ("x",), ("1",), ("1", "6")]
assert "remark" not in markwell.code() and "Your name" in markwell.code()
