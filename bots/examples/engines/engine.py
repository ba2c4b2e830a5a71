"""An engine. It plays on top of the last disc, or else as near the middle as it can."""

import json
import sys

for line in sys.stdin:
    question = json.loads(line)
    moves: str = question["moves"]  # Such as "4453". In PopOut, "d" is a pop from column 4.
    rules = question.get("rules", {"columns": 7, "rows": 6})
    columns = range(1, rules["columns"] + 1)
    height = {c: moves.count(str(c)) - moves.count("abcdefghi"[c - 1]) for c in columns}
    free = [c for c in columns if height[c] < rules["rows"]]
    free.sort(key=lambda c: (str(c) != moves[-1:], abs(2 * c - 1 - len(columns))))
    print(free[0] if free else "draw", flush=True)  # Only PopOut goes on when the board is full.
