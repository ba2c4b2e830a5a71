"""An engine. It plays on top of the last disc, or else as near the middle as it can."""

import json
import sys

for line in sys.stdin:
    moves: str = json.loads(line)["moves"]  # The columns played so far, such as "4453".
    wishes = moves[-1:] + "4352617"
    free = [column for column in wishes if moves.count(column) < 6]
    print(free[0], flush=True)
